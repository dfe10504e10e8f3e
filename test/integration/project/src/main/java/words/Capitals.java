package words;

import org.apache.commons.lang3.StringUtils;

public class Capitals {
    static String of(String text) {
        StringBuilder result = new StringBuilder();
        for (String word : StringUtils.split(text)) result.append(StringUtils.capitalize(word));
        return result.toString();
    }

    public static void main(String[] arguments) {
        System.out.println(of(String.join(" ", arguments)) + System.getProperty("ending", ""));
    }
}
