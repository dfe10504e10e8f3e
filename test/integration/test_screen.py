"""Swing, on a virtual screen."""
from harness.cli import assert_same
from harness.tools import jdk_tool

WINDOW = """
import java.awt.*;
import java.awt.event.InputEvent;
import java.util.concurrent.*;
import javax.swing.*;

public class Shown {
    public static void main(String[] arguments) throws Exception {
        System.out.println(SplashScreen.getSplashScreen());
        CountDownLatch clicked = new CountDownLatch(1);
        JFrame frame = new JFrame("A window");
        SwingUtilities.invokeAndWait(() -> {
            JButton button = new JButton("Press");
            button.addActionListener(event -> clicked.countDown());
            frame.add(button, BorderLayout.NORTH);
            frame.getContentPane().setBackground(Color.ORANGE);
            frame.setBounds(0, 0, 200, 200);
            frame.setVisible(true);
        });
        Robot robot = new Robot();
        robot.setAutoWaitForIdle(true);
        robot.waitForIdle();
        robot.mouseMove(100, 15);
        robot.mousePress(InputEvent.BUTTON1_DOWN_MASK);
        robot.mouseRelease(InputEvent.BUTTON1_DOWN_MASK);
        System.out.println(clicked.await(60, TimeUnit.SECONDS) + " " + robot.getPixelColor(100, 150));
        frame.dispose();
    }
}
"""


def test_window_is_painted_and_takes_a_click(space):
    space.compile("classes", {"Shown.java": WINDOW})
    program = ["-cp", "classes", "Shown"]
    expected = space.run("xvfb-run", "-a", jdk_tool("java"), *program).succeeded()
    assert expected.stdout == "null\ntrue java.awt.Color[r=255,g=200,b=0]\n", str(expected)
    assert_same(space.run("xvfb-run", "-a", space.build.jaot, "run", *program), expected)
    space.jaot("build", *program).succeeded()
    assert_same(space.run("xvfb-run", "-a", "./Shown"), expected)
