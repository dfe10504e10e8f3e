import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Everyday uses of the class library, for the JDK's profile. The argument names the chore, each a program by itself. */
public class Chores {
    interface Chore {
        /** One round, whose result is printed. */
        Object run() throws Throwable;
    }

    static final Random RANDOM = new Random(1);

    /** Some repeat, and a few are not ASCII or not even Latin-1. */
    static List<String> words(int count) {
        String[] syllables = {"an", "Ber", "co", "del", "E", "fin", "gra", "hu", "is", "jor", "ka", "lum"};
        List<String> words = new ArrayList<>();
        while (words.size() < count) {
            StringBuilder word = new StringBuilder();
            for (int left = RANDOM.nextInt(4); left >= 0; left--) word.append(syllables[RANDOM.nextInt(syllables.length)]);
            int odd = RANDOM.nextInt(40);
            if (odd < 2) word.append(odd == 0 ? 'é' : 'ж');
            words.add(word.toString());
        }
        return words;
    }

    public static void main(String[] arguments) throws Throwable {
        Chore chore = (Chore) Class.forName(arguments[0]).getDeclaredConstructor().newInstance();
        for (int round = 0; round < 12; round++) System.out.println(chore.run());
    }
}
