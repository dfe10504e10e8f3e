import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;

/**
 * Runs the programs from one seed up to another, and prints a checksum for each. A program is called with many inputs:
 * until it is hot, then in compiled code, and then with `isLate` set, which brings new receivers and untried paths.
 *
 * With the word `wait`, it lets jaot's compiler finish between those stages; otherwise most programs would be over
 * before their code was ready. With `verbose`, it prints the result of each call.
 */
public final class Batch {
    abstract static class Program {
        /** `heat` is how many turns an empty loop makes, which is the cheapest way to make a method hot. */
        abstract long work(int x, int y, long z, float f, double d, int heat);

        /** The static fields. */
        abstract Object[] state();

        /** Such a program goes through all the stages in one call, by way of `atTurn`. */
        boolean hasLongLoop() {
            return false;
        }
    }

    static final int TURNS = 40_000, TURNS_BETWEEN_WORK = 400;
    private static final int TURN_TO_WAIT = 26_000, TURN_TO_CHANGE = 34_000;
    private static final int CALLS = 25, HEAT = 250, CALLS_TO_RECOMPILE = 250;
    private static final int ENTRIES_TO_HEAT = 8, TURNS_TO_HEAT = 3500;

    static boolean isLate, isVerbose;
    private static int entries;
    /** The kernel's line about the compiler's thread. */
    private static RandomAccessFile compilerStatus;

    public static void main(String[] arguments) throws IOException {
        for (String word : arguments) {
            if (word.equals("wait")) startCompiler();
            isVerbose |= word.equals("verbose");
        }
        for (int seed = Integer.parseInt(arguments[0]); seed < Integer.parseInt(arguments[1]); seed++)
            System.out.println(new StringBuilder("seed ").append(seed).append(' ').append(run(seed)));
    }

    private static long run(int seed) {
        isLate = false;
        entries = 0;
        Values.reset(seed);
        Program program = Programs.make(seed);
        if (program.hasLongLoop()) return call(program, 1, 0);
        long h = call(program, CALLS, HEAT);
        awaitCompiler();
        h = h * 31 + call(program, CALLS, 0);
        isLate = true;
        // Some leave their compiled code so often that they are compiled again.
        if (seed % 8 == 0) h = h * 31 + call(program, CALLS_TO_RECOMPILE, 0);
        awaitCompiler();
        return h * 31 + call(program, CALLS, 0);
    }

    private static long call(Program program, int times, int heat) {
        long h = 0;
        for (int i = 0; i < times; i++) {
            Values.tracesLeft = heat == 0 && times <= CALLS ? 1 : 0;
            long result;
            try {
                result = program.work((int) Values.integer(), (int) Values.integer(), Values.integer(),
                    (float) Values.real(), Values.real(), heat);
            } catch (RuntimeException thrown) {
                result = Values.caught(thrown);
            }
            if (isVerbose) System.out.println("result " + result + ", state " + Values.hash(program.state()));
            h = h * 31 + result;
        }
        return h * 31 + Values.hash(program.state());
    }

    /** Gives the next input of a long loop. */
    static int atTurn(int turn) {
        if (turn == TURN_TO_WAIT) awaitCompiler();
        isLate = turn >= TURN_TO_CHANGE;
        Values.tracesLeft = turn >= TURN_TO_WAIT ? 1 : 0;
        return (int) Values.integer();
    }

    /** How often an empty loop goes round: at first enough to be compiled, and then enough to enter that code. */
    static int entryTurns() {
        if (++entries <= ENTRIES_TO_HEAT) return TURNS_TO_HEAT;
        if (entries > ENTRIES_TO_HEAT + 1) return 1;
        awaitCompiler();
        return TURNS_TO_HEAT;
    }

    /** The compiler's thread starts only once the program has been busy for a while. */
    private static void startCompiler() throws IOException {
        for (int attempt = 0; attempt < 100; attempt++) {
            for (int turn = 0; turn < 1_000_000; turn++) continue;
            for (File task : new File("/proc/self/task").listFiles()) {
                if (!Files.readString(task.toPath().resolve("comm")).startsWith("jaot compiler")) continue;
                compilerStatus = new RandomAccessFile(new File(task, "stat"), "r");
                return;
            }
        }
        throw new AssertionError("the compiler's thread did not start");
    }

    /** The thread sleeps when it has nothing to compile. */
    private static void awaitCompiler() {
        if (compilerStatus == null) return;
        byte[] status = new byte[64];
        try {
            while (true) {
                compilerStatus.seek(0);
                compilerStatus.readFully(status);
                int nameEnd = 0;
                while (status[nameEnd] != ')') nameEnd++;
                if (status[nameEnd + 2] == 'S') return;
                Thread.sleep(2);
            }
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }
}
