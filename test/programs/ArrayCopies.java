import java.util.Arrays;

// wide: always
public class ArrayCopies {
    public static void main(String[] args) {
        int[] ints = {1, 2, 3, 4, 5};
        copy(ints, 0, ints, 1, 4);
        copy(ints, 2, ints, 0, 3);
        copy(new long[] {1, 2, 3}, 1, new long[3], 0, 2);
        String[] strings = {"a", "b", "c", "d"};
        copy(strings, 0, strings, 1, 3);
        copy(strings, 1, new Object[4], 0, 3);
        copy(new Object[] {"a", null, 1, "d"}, 0, new String[4], 0, 4);
        copy(new Integer[] {null, 1}, 0, new String[2], 0, 2);
        copy(new Integer[1], 1, new String[1], 1, 0);
        copy(new int[][] {{1}}, 0, new long[1][], 0, 1);

        Object[] kinds = {null, "text", new int[2], new boolean[2], new String[2]};
        for (Object from : kinds) for (Object to : kinds) copy(from, 0, to, 0, 1);

        int[][] ranges = {{-1, 0, 1}, {0, -1, 1}, {0, 0, -1}, {2, 0, 2}, {0, 3, 2}, {4, 0, 0},
                {Integer.MAX_VALUE, 0, Integer.MAX_VALUE}};
        for (int[] range : ranges) {
            copy(new char[3], range[0], new char[4], range[1], range[2]);
            copy(new String[3], range[0], new Object[4], range[1], range[2]);
        }
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int length) {
        try {
            System.arraycopy(from, fromIndex, to, toIndex, length);
        } catch (RuntimeException e) {
            System.out.print(e + " ");
        }
        System.out.println(to instanceof char[] ? "" : Arrays.deepToString(new Object[] {to}));
    }
}
