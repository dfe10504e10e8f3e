import java.util.ArrayList;
import java.util.List;

/** Renders a scene from a moving camera. Argument: the number of frames. */
public class Rays {
    private static final double NEAR = 1e-6;
    private static final int SIZE = 200;

    record Vector(double x, double y, double z) {
        Vector plus(Vector other) { return new Vector(x + other.x, y + other.y, z + other.z); }
        Vector minus(Vector other) { return plus(other.times(-1)); }
        Vector times(double factor) { return new Vector(x * factor, y * factor, z * factor); }
        double dot(Vector other) { return x * other.x + y * other.y + z * other.z; }
        Vector unit() { return times(1 / Math.sqrt(dot(this))); }
    }

    record Ray(Vector origin, Vector direction) {
        Vector at(double distance) { return origin.plus(direction.times(distance)); }
    }

    record Hit(double distance, Vector normal, Material material) {}

    interface Shape {
        /** Null if the ray misses. */
        Hit meet(Ray ray);
    }

    record Sphere(Vector centre, double radius, Material material) implements Shape {
        @Override
        public Hit meet(Ray ray) {
            Vector toCentre = centre.minus(ray.origin());
            double along = toCentre.dot(ray.direction());
            double square = radius * radius - toCentre.dot(toCentre) + along * along;
            if (square < 0) return null;
            double distance = along - Math.sqrt(square);
            return distance < NEAR ? null : new Hit(distance, ray.at(distance).minus(centre).unit(), material);
        }
    }

    record Plane(Vector point, Vector normal, Material material) implements Shape {
        @Override
        public Hit meet(Ray ray) {
            double slope = normal.dot(ray.direction());
            if (slope > -NEAR) return null;
            double distance = point.minus(ray.origin()).dot(normal) / slope;
            return distance < NEAR ? null : new Hit(distance, normal, material);
        }
    }

    record Moved(Shape shape, Vector offset) implements Shape {
        @Override
        public Hit meet(Ray ray) { return shape.meet(new Ray(ray.origin().minus(offset), ray.direction())); }
    }

    static class Group implements Shape {
        private final List<Shape> members = new ArrayList<>();

        Group with(Shape member) {
            members.add(member);
            return this;
        }

        @Override
        public Hit meet(Ray ray) {
            Hit nearest = null;
            for (Shape member : members) {
                Hit hit = member.meet(ray);
                if (hit != null && (nearest == null || hit.distance() < nearest.distance())) nearest = hit;
            }
            return nearest;
        }
    }

    interface Material {
        Vector colourAt(Vector point);
        default double shine() { return 0; }
    }

    record Paint(Vector colour) implements Material {
        @Override
        public Vector colourAt(Vector point) { return colour; }
    }

    record Tiles(Material even, Material odd) implements Material {
        @Override
        public Vector colourAt(Vector point) {
            return ((long) (Math.floor(point.x()) + Math.floor(point.z())) % 2 == 0 ? even : odd).colourAt(point);
        }
    }

    record Polished(Material base, double shine) implements Material {
        @Override
        public Vector colourAt(Vector point) { return base.colourAt(point).times(1 - shine); }
    }

    record Scene(Shape world, List<Vector> lamps, Vector sky) {
        Vector trace(Ray ray, int bounces) {
            Hit hit = world.meet(ray);
            if (hit == null) return sky;
            Vector point = ray.at(hit.distance()), normal = hit.normal();
            Vector colour = hit.material().colourAt(point).times(lightAt(point, normal));
            if (bounces == 0 || hit.material().shine() == 0) return colour;
            Vector mirrored = ray.direction().minus(normal.times(2 * normal.dot(ray.direction())));
            return colour.plus(trace(new Ray(point, mirrored), bounces - 1).times(hit.material().shine()));
        }

        private double lightAt(Vector point, Vector normal) {
            double light = 0.1;
            for (Vector lamp : lamps) {
                Vector direction = lamp.minus(point).unit();
                double facing = direction.dot(normal);
                if (facing > 0 && world.meet(new Ray(point, direction)) == null) light += facing / lamps.size();
            }
            return light;
        }
    }

    static Scene scene() {
        Material red = new Paint(new Vector(0.9, 0.2, 0.1)), white = new Paint(new Vector(1, 1, 1));
        Shape snowman = new Group().with(new Sphere(new Vector(0, 1, 0), 1, new Polished(white, 0.6)))
                .with(new Sphere(new Vector(0, 2.4, 0), 0.5, red));
        Group world = new Group().with(new Plane(new Vector(0, 0, 0), new Vector(0, 1, 0), new Tiles(red, white)));
        for (int i = -1; i <= 1; i++) world.with(new Moved(snowman, new Vector(2.5 * i, 0, 6 - i * i)));
        return new Scene(world, List.of(new Vector(-6, 9, 0), new Vector(5, 7, 2)), new Vector(0.4, 0.6, 0.9));
    }

    public static void main(String[] arguments) {
        Scene scene = scene();
        Vector brightness = new Vector(54, 183, 18);
        long sum = 0;
        for (int frame = Integer.parseInt(arguments[0]); frame > 0; frame--) {
            Vector eye = new Vector(frame % 20 / 10.0 - 1, 1.5, 0);
            for (int row = 0; row < SIZE; row++) {
                for (int column = 0; column < SIZE; column++) {
                    Vector direction = new Vector(column - SIZE / 2, SIZE / 2 - row, 0.7 * SIZE).unit();
                    sum += (long) scene.trace(new Ray(eye, direction), 4).dot(brightness);
                }
            }
        }
        System.out.println(sum);
    }
}
