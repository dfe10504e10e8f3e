import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** Finds the cheapest way over a landscape, on foot and for a cart that is slow to turn. Argument: how many times. */
public class Routes {
    record Edge<N>(N target, int cost) {}

    interface Graph<N> {
        Iterable<Edge<N>> edgesFrom(N node);
    }

    static class Search<N> {
        private record Candidate<N>(N node, int cost) {}

        private final Queue<Candidate<N>> frontier = new PriorityQueue<>(Comparator.comparingInt(Candidate::cost));
        private final Map<N, Integer> costs = new HashMap<>();
        private final Set<N> settled = new HashSet<>();
        private final Graph<N> graph;

        Search(Graph<N> graph) { this.graph = graph; }

        int cheapest(N start, Predicate<N> isGoal) {
            offer(start, 0);
            while (true) {
                Candidate<N> best = frontier.remove();
                if (isGoal.test(best.node())) return best.cost();
                if (!settled.add(best.node())) continue;
                for (Edge<N> edge : graph.edgesFrom(best.node())) offer(edge.target(), best.cost() + edge.cost());
            }
        }

        private void offer(N node, int cost) {
            if (cost >= costs.getOrDefault(node, Integer.MAX_VALUE)) return;
            costs.put(node, cost);
            frontier.add(new Candidate<>(node, cost));
        }
    }

    record Point(int x, int y) {
        Point plus(Point step) { return new Point(x + step.x, y + step.y); }
        Point minus(Point other) { return new Point(x - other.x, y - other.y); }
    }

    static class Landscape implements Graph<Point> {
        private static final Point[] STEPS = {new Point(1, 0), new Point(0, 1), new Point(-1, 0), new Point(0, -1)};

        private final int[][] heights;

        Landscape(int size, long seed) {
            SplittableRandom random = new SplittableRandom(seed);
            heights = new int[size][];
            for (int y = 0; y < size; y++) heights[y] = random.ints(size, 0, 9).toArray();
        }

        Point farCorner() { return new Point(heights.length - 1, heights.length - 1); }

        private boolean contains(Point point) {
            return point.x() >= 0 && point.y() >= 0 && point.x() < heights.length && point.y() < heights.length;
        }

        private int heightAt(Point point) { return heights[point.y()][point.x()]; }

        @Override
        public Iterable<Edge<Point>> edgesFrom(Point from) {
            return () -> new Iterator<>() {
                private int index;

                @Override
                public boolean hasNext() {
                    while (index < STEPS.length && !contains(from.plus(STEPS[index]))) index++;
                    return index < STEPS.length;
                }

                @Override
                public Edge<Point> next() {
                    if (!hasNext()) throw new NoSuchElementException();
                    Point to = from.plus(STEPS[index++]);
                    return new Edge<>(to, 1 + Math.max(0, heightAt(to) - heightAt(from)));
                }
            };
        }
    }

    record Cart(Point place, Point heading) {}

    record CartTracks(Graph<Point> ground, int turningCost) implements Graph<Cart> {
        @Override
        public Iterable<Edge<Cart>> edgesFrom(Cart cart) {
            List<Edge<Cart>> edges = new ArrayList<>();
            for (Edge<Point> edge : ground.edgesFrom(cart.place())) {
                Point heading = edge.target().minus(cart.place());
                int cost = edge.cost() + (heading.equals(cart.heading()) ? 0 : turningCost);
                edges.add(new Edge<>(new Cart(edge.target(), heading), cost));
            }
            return edges;
        }
    }

    public static void main(String[] arguments) {
        Point start = new Point(0, 0);
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            Landscape wide = new Landscape(100, round), narrow = new Landscape(30, round);
            sum += new Search<>(wide).cheapest(start, wide.farCorner()::equals);
            sum += new Search<>(new CartTracks(narrow, 3))
                    .cheapest(new Cart(start, new Point(1, 0)), cart -> cart.place().equals(narrow.farCorner()));
        }
        System.out.println(sum);
    }
}
