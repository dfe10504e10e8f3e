import java.math.BigInteger;
import java.nio.*;
import java.nio.charset.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.function.DoubleUnaryOperator;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Library methods that compiled code replaces, at every length around the widths of their vectors. */
public class LibraryRoutines {
    static final Random RANDOM = new Random(1);
    static long sum;

    static void mix(long value) { sum = sum * 1_000_003 + value; }

    static void mix(byte[] bytes) {
        for (byte each : bytes) mix(each);
    }

    static void report(String title) {
        System.out.println(title + " " + sum);
        sum = 0;
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static void text(int length, char odd) {
        char[] letters = new char[length];
        for (int i = 0; i < length; i++) letters[i] = (char) ('a' + RANDOM.nextInt(3));
        String plain = new String(letters);
        if (length > 0) letters[RANDOM.nextInt(length)] = odd;
        String other = new String(letters), shorter = plain.substring(0, length - length / 5);
        for (String each : List.of(plain, other, shorter, new String(letters))) {
            mix(each.hashCode() + (other.equals(each) ? 1 : 0));
            mix(each.compareTo(plain) * 1000L + other.compareTo(each));
            mix(each.indexOf(odd) * 1000L + each.indexOf('c', length / 2) + each.indexOf('b', -4));
            mix(each.indexOf("abca") * 1000L + each.indexOf("cc", length - 3) + plain.indexOf(each) + each.indexOf("", 2));
            mix(Arrays.hashCode(each.toCharArray()));
            for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                mix(charset.encode(CharBuffer.wrap(each.toCharArray())).hashCode());
                mix(new String(each.getBytes(charset), charset).hashCode());
            }
        }
    }

    static void arrays(int length) {
        byte[] bytes = bytes(length), otherBytes = bytes.clone();
        int[] ints = RANDOM.ints(length).toArray(), otherInts = ints.clone();
        double[] doubles = RANDOM.doubles(length).toArray(), otherDoubles = doubles.clone();
        for (int round = 0; round < 2; round++) {
            mix(Arrays.mismatch(bytes, otherBytes) * 1000L + Arrays.mismatch(ints, otherInts));
            mix(Arrays.mismatch(doubles, otherDoubles) + Arrays.compare(ints, length / 3, length, otherInts, length / 3, length));
            mix(ByteBuffer.allocateDirect(length).put(bytes).flip().mismatch(ByteBuffer.wrap(otherBytes)));
            mix(Arrays.hashCode(otherBytes) + 31L * Arrays.hashCode(otherInts));
            if (length == 0) break;
            int at = RANDOM.nextInt(length);
            otherBytes[at]++;
            otherInts[at] ^= 1 << 31;
            otherDoubles[at] = -1;
            doubles[0] = Double.NaN;
            otherDoubles[0] = Double.longBitsToDouble(-1);
        }
        mix(Arrays.hashCode((int[]) null) + Arrays.hashCode((byte[]) null));
    }

    static void cryptography(int length) throws Exception {
        byte[] data = bytes(length);
        for (Checksum checksum : List.of(new CRC32(), new CRC32C())) {
            checksum.update(data, 0, length / 7);
            checksum.update(data, length / 7, length - length / 7);
            mix(checksum.getValue());
        }
        for (String digest : List.of("SHA-256", "SHA-224")) mix(MessageDigest.getInstance(digest).digest(data));
        if (length % 8 != 0) return;
        SecretKeySpec key = new SecretKeySpec(bytes(16 + length % 3 * 8), "AES");
        for (String mode : List.of("AES/CBC/PKCS5Padding", "AES/GCM/NoPadding")) {
            var parameters = mode.contains("GCM") ? new GCMParameterSpec(128, bytes(12)) : new IvParameterSpec(bytes(16));
            Cipher cipher = Cipher.getInstance(mode);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            byte[] secret = cipher.doFinal(data);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            mix(secret);
            mix(cipher.doFinal(secret));
        }
    }

    static void numbers(int length) {
        BigInteger ones = BigInteger.ONE.shiftLeft(length * 9 + 2).subtract(BigInteger.ONE);
        BigInteger first = new BigInteger(length * 9, RANDOM), second = new BigInteger(length * 5, RANDOM);
        for (BigInteger each : List.of(first, ones, first.shiftLeft(20_000))) {
            mix(each.multiply(second).hashCode() + 31L * each.pow(2).hashCode());
            for (BigInteger modulus : List.of(ones, first.setBit(0))) mix(each.modPow(BigInteger.valueOf(19), modulus).hashCode());
        }
    }

    static void function(DoubleUnaryOperator fast, DoubleUnaryOperator strict) {
        for (double x : new double[] {0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0}) mix(Double.hashCode(fast.applyAsDouble(x)));
        for (int i = 0; i < 2000; i++) {
            double x = Math.scalb(RANDOM.nextDouble(), i % 40 - 30), exact = strict.applyAsDouble(x);
            mix(Math.abs(fast.applyAsDouble(x) - exact) <= 2 * Math.ulp(exact) ? 1 : 0);
        }
    }

    public static void main(String[] arguments) throws Exception {
        for (int length = 0; length < 300; length++) text(length, "z\u00e9\u20ac".charAt(length % 3));
        report("text");
        for (int length = 0; length < 600; length++) arrays(length);
        report("arrays");
        for (int length = 0; length < 300; length++) cryptography(length);
        report("cryptography");
        for (int length = 0; length < 300; length += 7) numbers(length);
        report("numbers");
        function(Math::sin, StrictMath::sin);
        function(Math::cos, StrictMath::cos);
        function(Math::tan, StrictMath::tan);
        // No double is nearer to an odd multiple of a right angle.
        double nearPole = Math.scalb(6381956970095103.0, 797);
        System.out.println(Math.abs(Math.tan(nearPole) / StrictMath.tan(nearPole) - 1) < 3e-16);
        System.out.println(Math.abs(Math.cos(nearPole) / StrictMath.cos(nearPole) - 1) < 3e-16);
        function(Math::exp, StrictMath::exp);
        function(Math::log, StrictMath::log);
        function(x -> Math.pow(x, 2.5), x -> StrictMath.pow(x, 2.5));
        double[] corners = {0, -0.0, 1, -1, 2, -2, 4, Double.NaN, 1 / 0.0, -1 / 0.0};
        for (double base : corners) {
            for (double exponent : corners) mix(Double.hashCode(Math.pow(base, exponent)));
        }
        report("functions");
    }
}
