// options: -Djava.awt.headless=true
import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.geom.Ellipse2D;
import java.awt.image.*;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** Drawing, codecs, colour management and fonts, which each load native libraries of java.desktop. */
public class HeadlessImages {
    static int digest(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }

    public static void main(String[] arguments) throws IOException {
        BufferedImage image = new BufferedImage(64, 32, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setPaint(new GradientPaint(0, 0, Color.RED, 64, 32, Color.BLUE));
        graphics.fill(new Ellipse2D.Double(2, 2, 50, 27));
        System.out.println("shapes " + digest(image));
        for (String format : new String[] {"png", "jpg"}) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(image, format, file);
            System.out.println(format + " " + digest(ImageIO.read(new ByteArrayInputStream(file.toByteArray()))));
        }
        ColorSpace gray = ColorSpace.getInstance(ColorSpace.CS_GRAY);
        System.out.println("gray " + digest(new ColorConvertOp(gray, null).filter(image, null)));
        Kernel blur = new Kernel(2, 2, new float[] {.25f, .25f, .25f, .25f});
        System.out.println("blur " + digest(new ConvolveOp(blur).filter(image, null)));
        graphics.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 18));
        graphics.setColor(Color.WHITE);
        graphics.drawString("jaot", 4, 22);
        System.out.println("text " + digest(image) + " " + graphics.getFontMetrics().stringWidth("jaot"));
    }
}
