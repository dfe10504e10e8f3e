public class Linking {
    static class Counter {
        static int count = 40;
    }

    static class Asker extends ClassLoader {
        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            System.out.println("no parent has " + name);
            throw new ClassNotFoundException(name);
        }
    }

    static int next() {
        return ++Counter.count;
    }

    static double root(double value) {
        return StrictMath.sqrt(value);
    }

    public static void main(String[] args) {
        next();
        next();
        root(2.25);
        for (String name : new String[] {"java.lang.String", "java.sql.Date", "Linking", "Missing"}) {
            try {
                ClassLoader loader = new Asker().loadClass(name).getClassLoader();
                System.out.println(name + " is defined by " + (loader == null ? "boot" : loader.getName()));
            } catch (ClassNotFoundException e) {
                System.out.println(name + " is not found");
            }
        }
    }
}
