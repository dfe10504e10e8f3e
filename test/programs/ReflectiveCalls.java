import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Method.invoke, Constructor.newInstance, fields, arrays and proxies, with their conversions and failures. */
public class ReflectiveCalls {
  interface Shape {
    default String name() { return "shape"; }
    int sides();
  }

  abstract static class Base implements Shape {
    private String secret() { return "base"; }
  }

  static class Square extends Base {
    static final long LIMIT = 7;
    private final double size;
    Square(double size) {
      if (size < 0) throw new IllegalStateException("negative");
      this.size = size;
    }
    public int sides() { return 4; }
    String secret() { return "square"; }
    static String mix(byte b, long l, char c, double d, boolean z, float f, short s, Number n) {
      return b + " " + l + " " + c + " " + d + " " + z + " " + f + " " + s + " " + n;
    }
    static void fail() { throw new ArithmeticException("inside"); }
  }

  static void show(Callable<Object> action) {
    try {
      System.out.println(Arrays.deepToString(new Object[] {action.call()}));
    } catch (Throwable e) {
      System.out.println(e + " / " + e.getCause());
    }
  }

  static <T> Callable<Object> setting(T array, java.util.function.Consumer<T> action) {
    return () -> {
      action.accept(array);
      return array;
    };
  }

  public static void main(String[] args) throws Exception {
    Constructor<Square> constructor = Square.class.getDeclaredConstructor(double.class);
    Square square = constructor.newInstance('a');
    show(() -> square.size);
    show(() -> constructor.newInstance(-1));
    show(() -> constructor.newInstance());
    show(() -> Base.class.getDeclaredConstructor().newInstance());

    Method sides = Shape.class.getMethod("sides");
    show(() -> sides.invoke(square));
    show(() -> sides.invoke("text"));
    show(() -> sides.invoke(square, 1));
    show(() -> Shape.class.getMethod("name").invoke(square));
    show(() -> Base.class.getDeclaredMethod("secret").invoke(square));
    show(() -> Square.class.getDeclaredMethod("fail").invoke(null));
    show(() -> Object.class.getMethod("toString").invoke(List.of(1)));
    show(() -> MethodHandles.class.getMethod("lookup").invoke(null));

    Method mix = Square.class.getDeclaredMethod("mix", byte.class, long.class, char.class, double.class, boolean.class,
                                                float.class, short.class, Number.class);
    show(() -> mix.invoke(null, (byte) -1, -2, '\uffff', 1.5f, true, Long.MAX_VALUE, (byte) -3, null));
    show(() -> mix.invoke(null, 1, 2, 'c', 1.5, true, 1f, (short) 3, 4));
    show(() -> mix.invoke(null, null, 2, 'c', 1.5, true, 1f, (short) 3, 4));
    show(() -> mix.invoke(null, (byte) 1, 2, 'c', 1.5, true, 1f, (short) 3, "4"));

    // After some calls the library switches to accessors that it generates.
    double total = 0;
    for (int i = 0; i < 40; i++) total += (int) sides.invoke(square) + constructor.newInstance(i).size;
    System.out.println(total);

    Field size = Square.class.getDeclaredField("size");
    size.setAccessible(true);
    size.setInt(square, 3);
    show(() -> size.get(square));
    show(() -> Square.class.getDeclaredField("LIMIT").get(null));

    show(() -> Array.newInstance(int.class, 2, 3));
    show(() -> Array.newInstance(String[].class, 1, 0, 2).getClass());
    show(() -> Array.newInstance(void.class, 1));
    show(() -> Array.newInstance(int.class, 0, -2));
    show(() -> Array.newInstance(int.class, new int[0]));
    show(() -> Array.newInstance(int[].class, new int[255]));
    show(() -> Array.getLength("text"));
    show(() -> Array.get(new char[] {'x'}, 0));
    show(() -> Array.get(new char[1], 1));
    show(() -> Array.getDouble(new byte[] {-5}, 0));
    show(() -> Array.getInt(new long[1], 0));
    show(() -> Array.getInt(new Integer[] {1}, 0));
    show(setting(new long[1], array -> Array.set(array, 0, 'a')));
    show(setting(new float[1], array -> Array.setShort(array, 0, (short) -2)));
    show(setting(new long[1], array -> Array.set(array, 0, null)));
    show(setting(new long[1], array -> Array.set(array, 0, "text")));
    show(setting(new String[1], array -> Array.set(array, 0, 1)));

    Shape proxy = (Shape) Proxy.newProxyInstance(Shape.class.getClassLoader(), new Class<?>[] {Shape.class},
        (self, method, arguments) -> method.isDefault() ? InvocationHandler.invokeDefault(self, method) : 9);
    System.out.println(proxy.name() + " " + proxy.sides());
  }
}
