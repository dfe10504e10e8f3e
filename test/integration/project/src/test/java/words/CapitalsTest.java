package words;

import static org.junit.Assert.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.Test;

public class CapitalsTest {
    @Test
    public void joinsWords() throws Exception {
        for (int i = 0; i < 1000; i++) assertEquals("OneTwo", Capitals.of("one  two"));
        Files.writeString(Path.of("tested-on"), System.getProperty("java.vm.name"));
    }
}
