/** The least that a program does. */
public class Greeting {
    public static void main(String[] arguments) {
        System.out.print("Hello, ");
        System.out.println(arguments.length);
        System.err.println("Goodbye");
        System.exit(0);
    }
}
