/** The messages for a null from an array that has no short name, and for a module descriptor given as a class. */
public class UnnamedArraysAndModuleInfo extends ClassLoader {
    static String[] left = {null}, right = {null};

    static void show(Runnable action) {
        try {
            action.run();
        } catch (NullPointerException | LinkageError e) {
            System.out.println(e);
        }
    }

    public static void main(String[] args) throws Exception {
        show(() -> (args.length > 0 ? left : right)[0].length());
        show(() -> (new String[1])[args.length * 2].length());
        show(() -> (new String[1][])[0][0].length());
        show(() -> left[(new int[1])[0]].length());
        show(() -> ((String[][][][][][]) new String[1][1][1][1][1][1])[0][0][0][0][0][0].length());
        byte[] bytes = Object.class.getModule().getResourceAsStream("module-info.class").readAllBytes();
        show(() -> new UnnamedArraysAndModuleInfo().defineClass("module-info", bytes, 0, bytes.length));
    }
}
