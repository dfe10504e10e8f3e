import java.util.*;

class Indexing implements Chores.Chore {
    enum Size { SHORT, MIDDLING, LONG }

    record Place(int row, String word) implements Comparable<Place> {
        public int compareTo(Place other) { return row != other.row ? Integer.compare(row, other.row) : word.compareTo(other.word); }
    }

    static <K> long fill(Map<K, Integer> map, List<K> keys) {
        long total = 0;
        for (K key : keys) map.put(key, map.getOrDefault(key, 0) + 1);
        for (K key : keys) total += map.containsKey(key) ? map.get(key) + map.merge(key, 1, Integer::sum) : 0;
        for (Map.Entry<K, Integer> entry : map.entrySet()) total += entry.getValue() + entry.getKey().hashCode();
        for (int count : map.values()) total += count;
        for (K key : keys.subList(0, keys.size() / 3)) map.remove(key);
        for (K key : keys.subList(0, keys.size() / 9)) total += map.computeIfAbsent(key, Object::hashCode) + map.putIfAbsent(key, 1);
        for (Iterator<K> each = map.keySet().iterator(); each.hasNext();) if (each.next().hashCode() % 3 == 0) each.remove();
        map.forEach((key, count) -> Objects.requireNonNull(key));
        return total + new HashMap<>(map).size();
    }

    static <T> long fill(Collection<T> collection, List<T> elements) {
        long total = 0;
        for (T element : elements) collection.add(element);
        for (T element : collection) total += Objects.hash(element, total);
        for (T element : elements.subList(0, 20)) total += collection.contains(element) && collection.remove(element) ? 1 : 0;
        collection.removeIf(element -> element.hashCode() % 5 == 0);
        collection.addAll(elements.subList(0, 30));
        total += collection.toArray().length + collection.toString().length();
        if (collection instanceof Queue<T> queue) while (queue.peek() != null) total += queue.poll().hashCode();
        if (collection instanceof Stack<T> stack) while (!stack.isEmpty()) total += stack.pop().hashCode();
        collection.clear();
        return total;
    }

    static long sort(List<String> words, List<Place> places) {
        List<String> sorted = new ArrayList<>(words);
        Collections.sort(sorted);
        places.sort(Comparator.comparing(Place::word).thenComparingInt(Place::row).reversed());
        Place[] array = places.toArray(new Place[0]);
        Arrays.sort(array);
        int[] ints = new int[words.size()];
        long[] longs = new long[ints.length];
        double[] doubles = new double[ints.length];
        for (int i = 0; i < ints.length; i++) doubles[i] = longs[i] = ints[i] = words.get(i).hashCode();
        Arrays.sort(ints);
        Arrays.sort(longs);
        Arrays.sort(doubles);
        long total = Arrays.hashCode(ints) + Arrays.toString(Arrays.copyOfRange(ints, 0, 50)).length();
        for (String word : words) total += Collections.binarySearch(sorted, word) + Arrays.binarySearch(ints, word.hashCode());
        Collections.shuffle(sorted, Chores.RANDOM);
        Collections.reverse(sorted);
        Arrays.fill(ints, 1);
        Arrays.fill(array, null);
        return total + (Arrays.equals(ints, ints.clone()) || sorted.equals(words) ? 1 : 0);
    }

    public Object run() {
        List<String> words = Chores.words(500);
        List<Integer> numbers = new ArrayList<>();
        List<Place> places = new ArrayList<>();
        TreeMap<Long, String> byHash = new TreeMap<>();
        Map<Size, Set<Size>> sizes = new EnumMap<>(Size.class);
        Deque<String> recent = new ArrayDeque<>();
        BitSet seen = new BitSet();
        long total = 0;
        for (String word : words) {
            numbers.add(word.hashCode() % 1000);
            places.add(new Place(word.length(), word));
            byHash.put((long) word.hashCode(), word);
            total += byHash.floorEntry(word.hashCode() + 9L).getKey() + byHash.firstKey() + byHash.ceilingKey(Long.MIN_VALUE);
            Size size = Size.values()[word.length() % 3];
            sizes.computeIfAbsent(size, EnumSet::of).add(Size.valueOf(size.name()));
            recent.push(word);
            if (recent.size() > 9) total += recent.pollLast().length() + recent.pop().length();
            if (!seen.get(word.hashCode() & 4095)) seen.set(word.hashCode() & 4095);
            for (String each : List.of(word, "a", "b")) total += Set.of("a", "c", "d").contains(each) ? Map.of("a", 1, "b", 2).get(each) : 0;
            for (String each : Collections.unmodifiableList(Arrays.asList(word, word))) total += Optional.of(each).map(String::length).orElse(0);
        }
        seen.or((BitSet) seen.clone());
        for (int bit = seen.nextSetBit(0); bit >= 0; bit = seen.nextSetBit(bit + 1)) total += numbers.set(bit % 500, numbers.get(bit % 499));
        total += fill(new HashMap<>(), words) + fill(new HashMap<>(), numbers) + fill(new HashMap<>(), places);
        total += fill(new LinkedHashMap<>(), words) + fill(new TreeMap<>(), numbers) + fill(new IdentityHashMap<>(), places);
        total += fill(new WeakHashMap<>(), words) + fill(new Hashtable<>(), words) + fill(new TreeMap<>(Comparator.reverseOrder()), words);
        total += fill(new ArrayList<>(), words) + fill(new LinkedList<>(), numbers) + fill(new ArrayDeque<>(), places);
        total += fill(new HashSet<>(), places) + fill(new LinkedHashSet<>(), numbers) + fill(new TreeSet<>(), words);
        total += fill(new PriorityQueue<>(), numbers) + fill(new PriorityQueue<>(Comparator.comparingInt(Place::row)), places);
        return total + fill(new Stack<>(), words) + sort(words, places) + seen.cardinality();
    }
}
