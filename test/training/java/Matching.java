import java.text.MessageFormat;
import java.util.List;
import java.util.Scanner;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

class Matching implements Chores.Chore {
    static final List<Pattern> PATTERNS = List.of(Pattern.compile("(\\w+)\\s+(?<number>\\d+)"),
            Pattern.compile("^[A-Za-z_][a-z0-9]*\\b"), Pattern.compile("(?i)(ber|del|fin)+?[^ ]{1,3}"),
            Pattern.compile("(?:\\d{1,3}\\.)*\\d+(?=\\s)"), Pattern.compile("\"(.*?)\"\\s*$"), Pattern.compile("graka.?"));

    public Object run() {
        long total = 0;
        int number = 0;
        for (String word : Chores.words(120)) {
            String line = String.format("%-12s %5d %.2f %04x \"%s\"%n", word, ++number, number / 7.0, number, word);
            for (Pattern pattern : PATTERNS)
                for (Matcher matcher = pattern.matcher(line); matcher.find();) total += matcher.group().length() + matcher.end();
            total += PATTERNS.get(0).matcher(line).results().map(MatchResult::group).count();
            total += line.replaceAll("([aeiou])\\s*", "<$1>").split("\\s+").length + (word.matches("[a-z]+") ? 1 : 0);
            if (number % 8 > 0) continue;
            Scanner scanner = new Scanner(line);
            total += scanner.next().length() + scanner.nextInt() + scanner.nextLine().length();
            System.out.printf("%s%n", MessageFormat.format("{0} is number {1}", word, number));
        }
        return total;
    }
}
