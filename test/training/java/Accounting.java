import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.*;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.concurrent.ThreadLocalRandom;

class Accounting implements Chores.Chore {
    public Object run() {
        DecimalFormat money = new DecimalFormat("#,##0.00");
        SimpleDateFormat stamp = new SimpleDateFormat("yyyy-MM-dd HH:mm:ss");
        DateTimeFormatter day = DateTimeFormatter.ofPattern("dd MMM yyyy");
        BigDecimal balance = BigDecimal.ZERO;
        BigInteger product = BigInteger.ONE;
        long total = 0;
        for (int i = 1; i <= 150; i++) {
            double amount = Math.abs(Chores.RANDOM.nextGaussian()) * 100 + Chores.RANDOM.nextDouble();
            total += Math.round(Double.parseDouble(Double.toString(amount))) + Float.toString((float) amount).length();
            total += (long) Math.max(Math.floor(amount), Math.ceil(Math.pow(amount, 0.3) + Math.log(amount) + Math.exp(Math.sin(i))));
            total += Math.floorMod(Chores.RANDOM.nextLong(), 7) + ThreadLocalRandom.current().nextInt(1);
            BigDecimal price = new BigDecimal(i + ".25").multiply(BigDecimal.valueOf(amount)).setScale(2, RoundingMode.HALF_UP);
            balance = balance.add(price).subtract(price.divide(BigDecimal.valueOf(3), MathContext.DECIMAL64));
            total += balance.compareTo(price) + price.toString().length() + price.stripTrailingZeros().toPlainString().length();
            product = product.multiply(BigInteger.valueOf(1_000_003L * i)).add(BigInteger.TEN).shiftLeft(1).subtract(BigInteger.ONE);
            total += product.mod(BigInteger.valueOf(Long.MAX_VALUE - i)).gcd(BigInteger.valueOf(i)).intValue() + price.longValue();
            if (i % 3 > 0) continue;
            Instant time = Instant.ofEpochSecond(1_700_000_000L + i * 90_000L).plus(Duration.ofMinutes(i));
            LocalDateTime local = LocalDateTime.ofInstant(time, ZoneId.systemDefault());
            total += LocalDate.parse(local.toLocalDate().plusDays(i).toString()).format(day).length() + Instant.parse(time.toString()).getNano();
            total += money.format(amount).length() + stamp.format(Date.from(time)).length() + (Instant.now().isAfter(time) ? 0 : 1);
        }
        return total + new BigInteger(product.multiply(product).toString()).divide(product).bitLength();
    }
}
