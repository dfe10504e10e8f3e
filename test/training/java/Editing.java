import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.StringTokenizer;

class Editing implements Chores.Chore {
    public Object run() {
        List<String> words = Chores.words(400);
        StringBuilder page = new StringBuilder();
        StringBuffer initials = new StringBuffer();
        long total = 0;
        for (int i = 0; i + 5 <= words.size(); i++) {
            String word = words.get(i), line = "  " + String.join(" ", words.subList(i, i + 5)) + ", " + i + '\n';
            String trimmed = i % 2 == 0 ? line.trim() : line.strip();
            for (String part : trimmed.split(" ")) total += part.compareTo(word) + part.hashCode() + part.indexOf('a');
            for (char c : trimmed.toCharArray())
                if (Character.isLetterOrDigit(c) && !Character.isUpperCase(c) || Character.isWhitespace(c)) total++;
            for (int at = 0; at < word.length(); at++)
                total += Character.isJavaIdentifierPart(word.codePointAt(at)) ? Character.toLowerCase(word.charAt(at)) : 0;
            if (trimmed.startsWith("an") || trimmed.endsWith("7") || trimmed.contains("hu") || line.isBlank())
                page.append(trimmed.toUpperCase(Locale.ROOT)).append(i).append(' ').append(total).append(i > 9);
            else
                page.append(trimmed.toLowerCase().replace("co", "go").replace(',', ';'), 0, word.length());
            if (word.equalsIgnoreCase(words.get(i + 1)) || word.regionMatches(1, line, 3, 2)) total++;
            total += Integer.parseInt(trimmed.substring(trimmed.lastIndexOf(' ') + 1)) + line.indexOf(words.get(i + 3));
            total += Long.parseLong(Long.toString(total % 1000)) + word.compareToIgnoreCase(trimmed);
            total += new String(line.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).length();
            total += new String(word.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.US_ASCII).length();
            StringJoiner joiner = new StringJoiner("/", "[", "]");
            for (StringTokenizer tokens = new StringTokenizer(line); tokens.hasMoreTokens();) joiner.add(tokens.nextToken());
            StringBuilder edited = new StringBuilder(joiner.toString()).insert(1, word.concat("-".repeat(i % 4)));
            edited.deleteCharAt(0).replace(0, 1, Integer.toHexString(i)).append(word.toCharArray()).setCharAt(1, 'x');
            total += edited.reverse().indexOf("/") + edited.substring(2).length() + edited.charAt(3);
            initials.append(word.charAt(0)).append(String.valueOf(word.toCharArray(), 0, 1));
            if (page.length() > 500) {
                total += page.toString().lines().count();
                page.setLength(0);
            }
        }
        return total + initials.toString().length();
    }
}
