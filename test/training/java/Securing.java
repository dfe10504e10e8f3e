import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

class Securing implements Chores.Chore {
    public Object run() throws Exception {
        byte[] key = new byte[16];
        new SecureRandom().nextBytes(key);
        long total = 0;
        for (int size = 1; size < 2000; size += 150) {
            byte[] message = new byte[size];
            Chores.RANDOM.nextBytes(message);
            for (String name : List.of("MD5", "SHA-1", "SHA-256", "SHA-512"))
                total += HexFormat.of().formatHex(MessageDigest.getInstance(name).digest(message)).length();
            for (Checksum checksum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
                checksum.update(message);
                total += checksum.getValue();
            }
            for (String name : List.of("AES/GCM/NoPadding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding")) {
                Cipher cipher = Cipher.getInstance(name);
                cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
                String sealed = Base64.getEncoder().encodeToString(cipher.doFinal(message));
                cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, "AES"), cipher.getParameters());
                total += cipher.doFinal(Base64.getDecoder().decode(sealed)).length;
            }
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            total += mac.doFinal(message).length + UUID.fromString(UUID.randomUUID().toString()).version();
        }
        return total;
    }
}
