import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.zip.CRC32;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

public class Cryptography implements LongSupplier {
    private final byte[] data = new byte[1 << 20];
    private final BigInteger modulus = new BigInteger(2048, new Random(9)).setBit(0);

    public Cryptography() { new Random(10).nextBytes(data); }

    @Override
    public long getAsLong() {
        try {
            byte[] key = MessageDigest.getInstance("SHA-256").digest(data);
            Cipher cipher = Cipher.getInstance("AES/CBC/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[16]));
            CRC32 crc = new CRC32();
            crc.update(cipher.doFinal(data));
            BigInteger number = new BigInteger(1, key);
            return crc.getValue() + number.modPow(number, modulus).longValue();
        } catch (GeneralSecurityException exception) {
            throw new AssertionError(exception);
        }
    }
}
