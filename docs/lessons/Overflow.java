public class Overflow {
    static void descend() {
        descend();
    }

    public static void main(String[] args) {
        try {
            descend();
        } catch (StackOverflowError error) {
            System.out.println("the stack is full");
        }
    }
}
