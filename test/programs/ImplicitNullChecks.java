// hot: always
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** Null checks that compiled code leaves to the processor: what came before has happened, and nothing after it. */
public class ImplicitNullChecks {
    static class Node {
        Node next;
        int value;
        double weight;
        volatile int shared;

        int nothing() { return 1; }
    }

    static final class Leaf extends Node {}

    static int before, after;

    static long load(Node node) { before++; int value = node.value; after++; return value; }
    static long store(Node node) { before++; node.weight = 2; after++; return 0; }
    static long storeReference(Node node) { before++; node.next = new Node(); after++; return 0; }
    static long loadShared(Node node) { before++; int value = node.shared; after++; return value; }
    static long unusedLoad(Node node) { before++; int unused = node.value; after++; return 0; }
    static long inlinedCall(Leaf leaf) { before++; int value = leaf.nothing(); after++; return value; }
    static long length(int[] array) { before++; int length = array.length; after++; return length; }
    static long farElement(int[] array) { return array[100_000]; }
    static long chain(Node node) { return node.next.next.value + node.next.next.next.value; }

    /** The load could become part of a conditional move. */
    static long select(Node node, int choice) {
        int value = node.value;
        return choice > 0 ? value : choice;
    }

    /** Both arms end in the same instructions, and have different lines. */
    static long twins(Node node, boolean first) {
        if (first) {
            before++;
            return node.value;
        }
        after++;
        return node.value;
    }

    /** It makes no calls, and needs every register that its caller expects to find again. */
    static long crowded(Node node, long a, long b, long c) {
        long d = a * b, e = b * c, f = c * a, g = d ^ e, h = e ^ f, i = f ^ d, j = g * h, k = h * i, l = i * g;
        for (; a > 0; a--, node = node.next) {
            b += c * node.value; c += d; d += e; e += f; f += g; g += h; h += i; i += j; j += k; k += l; l += b;
        }
        return b + c + d + e + f + g + h + i + j + k + l;
    }

    static long keepsRegisters(Node node) {
        long a = 1, b = 2, c = 3, d = 4, e = 5;
        for (int round = 0; round < 50; round++) {
            try {
                a += crowded(node, round % 4, b, c);
            } catch (NullPointerException expected) {
                b += a; c += b; d += c; e += d + expected.getStackTrace()[0].getLineNumber();
            }
        }
        return a ^ b ^ c ^ d ^ e;
    }

    static synchronized long locked(Node node) { return load(node); }

    static String outcomeOf(LongSupplier attempt) {
        before = after = 0;
        try {
            return attempt.getAsLong() + " " + before + " " + after;
        } catch (NullPointerException e) {
            StackTraceElement top = e.getStackTrace()[0];
            return top.getMethodName() + ":" + top.getLineNumber() + " " + before + " " + after + " " + e.getMessage();
        }
    }

    static List<String> outcomes(Leaf leaf) {
        int[] array = leaf == null ? null : new int[100_001];
        List<String> outcomes = new ArrayList<>();
        for (LongSupplier attempt : List.<LongSupplier>of(() -> chain(leaf), () -> keepsRegisters(leaf),
                () -> load(leaf), () -> store(leaf), () -> storeReference(leaf), () -> loadShared(leaf),
                () -> unusedLoad(leaf), () -> inlinedCall(leaf), () -> length(array), () -> farElement(array),
                () -> chain(leaf), () -> select(leaf, 1), () -> select(leaf, -1), () -> twins(leaf, true),
                () -> twins(leaf, false), () -> locked(leaf)))
            outcomes.add(outcomeOf(attempt));
        return outcomes;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            outcomes(new Leaf()).forEach(System.out::println);
            outcomes(null).forEach(System.out::println);
        }
        Thread other = new Thread(() -> System.out.println(outcomes(null).hashCode()));
        other.start();
        other.join();
    }
}
