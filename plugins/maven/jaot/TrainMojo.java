package jaot;

import java.io.IOException;
import java.util.Properties;

/** Has Surefire run the tests on jaot, and record their profiles. */
public final class TrainMojo extends JaotMojo {
    @Override
    @SuppressWarnings("unchecked") // Maven's context is a raw map.
    void perform(Jaot jaot) throws IOException {
        Properties properties = project.getProperties();
        properties.setProperty("jvm", jaot.java(jdk.toPath(), folder()).toString());
        properties.setProperty("argLine", properties.getProperty("argLine", "") + " \"" + training().start() + '"');
        getPluginContext().put(TRAINS, true);
    }
}
