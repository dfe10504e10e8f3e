import java.util.Random;
import java.util.function.LongSupplier;

public class Orbits implements LongSupplier {
    private static final class Body {
        double x, y, speedX, speedY, mass;
    }

    @Override
    public long getAsLong() {
        Random random = new Random(3);
        Body[] bodies = new Body[16];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = random.nextDouble();
            body.y = random.nextDouble();
            body.mass = random.nextDouble();
        }
        for (int step = 0; step < 5000; step++) advance(bodies, 1e-4);
        return Double.doubleToLongBits(bodies[0].x + bodies[1].y);
    }

    private static void advance(Body[] bodies, double interval) {
        for (Body body : bodies) {
            for (Body other : bodies) {
                double dx = other.x - body.x, dy = other.y - body.y, square = dx * dx + dy * dy + 0.01;
                double pull = interval * other.mass / (square * Math.sqrt(square));
                body.speedX += dx * pull;
                body.speedY += dy * pull;
            }
        }
        for (Body body : bodies) {
            body.x += interval * body.speedX;
            body.y += interval * body.speedY;
        }
    }
}
