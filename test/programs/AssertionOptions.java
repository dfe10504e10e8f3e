// options: -ea -da:AssertionOptions$Off -ea:java.sql... -ea:java.util... -da:java.util.zip... -ea:java.util.zip.Adler32
/** The most specific -ea or -da option decides, and the plain one leaves the boot loader's classes alone. */
public class AssertionOptions {
  static class Off {}
  static class Later {}

  static void printStatuses() {
    for (Class<?> c : new Class<?>[] {AssertionOptions.class, Off.class, Later.class, java.sql.Date.class, String.class,
             java.util.jar.Manifest.class, java.util.zip.CRC32.class, java.util.zip.Adler32.class, int[].class})
      System.out.println(c.getName() + " " + c.desiredAssertionStatus());
  }

  public static void main(String[] args) {
    try {
      assert args.length > 0 : "no arguments";
    } catch (AssertionError e) {
      System.out.println(e);
    }
    printStatuses();
    // From here on the loader answers, from its own copy of the options.
    AssertionOptions.class.getClassLoader().setClassAssertionStatus(Later.class.getName(), false);
    printStatuses();
  }
}
