import java.util.*;
import java.util.function.Function;
import java.util.stream.*;

class Querying implements Chores.Chore {
    record Sale(String customer, int units, double price) {}

    public Object run() {
        List<Sale> all = Chores.words(600).stream().map(word -> new Sale(word, word.length(), word.hashCode() % 90 / 4.0)).toList();
        long total = 0;
        for (int from = 0; from < all.size(); from += 30) {
            List<Sale> sales = new ArrayList<>(all.subList(from, from + 30));
            total += sales.stream().filter(sale -> sale.units() > 3).map(Sale::customer).collect(Collectors.toList()).size();
            total += sales.stream().map(Sale::customer).distinct().sorted().limit(20).collect(Collectors.joining(", ")).length();
            total += sales.stream().collect(Collectors.groupingBy(Sale::units, Collectors.counting())).entrySet().stream()
                    .sorted(Map.Entry.comparingByValue()).findFirst().map(Map.Entry::getKey).orElseThrow();
            total += sales.stream().collect(Collectors.groupingBy(Sale::customer, TreeMap::new, Collectors.summingInt(Sale::units))).size();
            total += sales.stream().collect(Collectors.toMap(Function.identity(), Sale::price, Double::sum)).values().stream().skip(1).count();
            total += sales.stream().flatMap(sale -> Stream.of(sale.customer(), sale.toString())).collect(Collectors.toSet()).stream()
                    .max(Comparator.comparingInt(String::length)).orElse("").chars().filter(Character::isDigit).sum();
            total += sales.stream().mapToInt(Sale::units).sum() + sales.stream().mapToLong(Sale::hashCode).max().orElse(0);
            total += (long) sales.stream().mapToDouble(Sale::price).average().orElse(0) + sales.stream().map(Sale::units).reduce(0, Integer::sum);
            total += sales.stream().anyMatch(sale -> sale.price() > 21) || sales.stream().allMatch(Objects::nonNull) ? 1 : 0;
            total += Arrays.stream(IntStream.range(0, 40).map(i -> i * i).toArray()).boxed().toArray(Integer[]::new).length;
            total += Arrays.stream(sales.toArray()).collect(Collectors.partitioningBy(sales::contains)).size();
            IntStream.rangeClosed(1, 20).mapToObj(sales::get).forEach(Objects::requireNonNull);
            sales.forEach(Objects::requireNonNull);
        }
        return total + LongStream.range(0, 2000).parallel().filter(number -> number % 3 == 0).sum();
    }
}
