// </script><img src=x onerror="document.title='ran'"> <!-- <script> &amp; {{script}} <!--data--> $& $1
public class Markup {
    // The test gives these names markup in the class file, which Java's syntax does not allow.
    static String FIELD_NAME_TO_REPLACE;

    static String METHOD_NAME_TO_REPLACE(String LOCAL_NAME_TO_REPLACE) {
        FIELD_NAME_TO_REPLACE = LOCAL_NAME_TO_REPLACE;
        return FIELD_NAME_TO_REPLACE;
    }

    public static void main(String[] arguments) {
        System.out.println(METHOD_NAME_TO_REPLACE("</script><img src=x>"));
    }
}
