public class WrongMain {
    public void main(String[] arguments) {}
}
