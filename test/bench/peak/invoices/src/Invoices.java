import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;

/** Prices orders under a list of discounts. Argument: how many batches of 10,000. */
public class Invoices {
    enum Category {
        FOOD(7), BOOKS(5), TOOLS(19), TOYS(19);

        final int taxPercent;

        Category(int taxPercent) { this.taxPercent = taxPercent; }
    }

    record Money(long cents, String currency) implements Comparable<Money> {
        static final Money NOTHING = euros(0);

        Money {
            Objects.requireNonNull(currency);
        }

        static Money euros(long cents) { return new Money(cents, "EUR"); }

        Money plus(Money other) { return new Money(Math.addExact(cents, centsOf(other)), currency); }
        Money minus(Money other) { return plus(other.times(-1)); }
        Money times(int factor) { return new Money(Math.multiplyExact(cents, factor), currency); }
        Money percent(int share) { return new Money(Math.floorDiv(cents * share + 50, 100), currency); }

        @Override
        public int compareTo(Money other) { return Long.compare(cents, centsOf(other)); }

        private long centsOf(Money other) {
            if (!currency.equals(other.currency)) throw new IllegalArgumentException(other + " is not in " + currency);
            return other.cents;
        }
    }

    record Product(String code, Category category, Money price) {}

    record Line(Product product, int quantity) {
        Money amount() { return product.price().times(quantity); }
    }

    static class Order {
        private final List<Line> lines;
        private final String coupon;

        private Order(Builder builder) {
            lines = Collections.unmodifiableList(new ArrayList<>(builder.lines));
            coupon = builder.coupon;
        }

        List<Line> getLines() { return lines; }
        Optional<String> getCoupon() { return Optional.ofNullable(coupon); }
        Money getSubtotal() { return lines.stream().map(Line::amount).reduce(Money.NOTHING, Money::plus); }

        static class Builder {
            private final List<Line> lines = new ArrayList<>();
            private String coupon;

            Builder add(Product product, int quantity) {
                lines.add(new Line(product, quantity));
                return this;
            }

            Builder coupon(String code) {
                coupon = code;
                return this;
            }

            Order build() {
                lines.sort(Comparator.comparing((Line line) -> line.product().category()).thenComparing(Line::amount));
                return new Order(this);
            }
        }
    }

    interface Discount {
        Optional<Money> on(Order order);
    }

    record Bulk(int leastQuantity, int percent) implements Discount {
        @Override
        public Optional<Money> on(Order order) {
            Money saved = Money.NOTHING;
            for (Line line : order.getLines())
                if (line.quantity() >= leastQuantity) saved = saved.plus(line.amount().percent(percent));
            return saved.equals(Money.NOTHING) ? Optional.empty() : Optional.of(saved);
        }
    }

    record Coupons(Map<String, Integer> percents) implements Discount {
        @Override
        public Optional<Money> on(Order order) {
            return order.getCoupon().map(percents::get).map(percent -> order.getSubtotal().percent(percent));
        }
    }

    record CheapestIsFree(int leastLines) implements Discount {
        @Override
        public Optional<Money> on(Order order) {
            if (order.getLines().size() < leastLines) return Optional.empty();
            return Optional.of(Collections.min(order.getLines(), Comparator.comparing(Line::amount)).amount());
        }
    }

    record Capped(Discount discount, Money limit) implements Discount {
        @Override
        public Optional<Money> on(Order order) { return discount.on(order).map(saved -> saved.compareTo(limit) > 0 ? limit : saved); }
    }

    static class Till {
        private final Map<Category, Money> taxes = new EnumMap<>(Category.class);
        private final Map<String, Integer> sold = new HashMap<>();
        private final List<Discount> discounts;
        private Money takings = Money.NOTHING;

        Till(Discount... discounts) { this.discounts = List.of(discounts); }

        void charge(Order order) {
            Money due = order.getSubtotal();
            for (Discount discount : discounts) due = due.minus(discount.on(order).orElse(Money.NOTHING));
            for (Line line : order.getLines()) {
                Category category = line.product().category();
                taxes.merge(category, line.amount().percent(category.taxPercent), Money::plus);
                sold.merge(line.product().code(), line.quantity(), Integer::sum);
            }
            takings = takings.plus(due);
        }
    }

    public static void main(String[] arguments) {
        SplittableRandom random = new SplittableRandom(1);
        List<Product> catalogue = new ArrayList<>();
        for (int i = 0; i < 500; i++)
            catalogue.add(new Product("item-" + i, Category.values()[i % 4], Money.euros(50 + random.nextInt(5000))));
        Till till = new Till(new Bulk(8, 10), new Coupons(Map.of("SPRING", 5, "STAFF", 20)),
                new Capped(new CheapestIsFree(5), Money.euros(1500)));
        String[] coupons = {"SPRING", "STAFF", "EXPIRED"};
        for (int orders = Integer.parseInt(arguments[0]) * 10_000; orders > 0; orders--) {
            Order.Builder builder = new Order.Builder();
            for (int lines = 1 + random.nextInt(7); lines > 0; lines--)
                builder.add(catalogue.get(random.nextInt(catalogue.size())), 1 + random.nextInt(10));
            if (random.nextInt(4) == 0) builder.coupon(coupons[random.nextInt(coupons.length)]);
            till.charge(builder.build());
        }
        System.out.println(till.takings + " " + till.taxes + " " + till.sold.hashCode());
    }
}
