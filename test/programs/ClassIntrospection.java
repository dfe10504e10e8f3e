import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

/** What a Class says about itself: nesting, members, records, sealing, generics and annotations. */
public class ClassIntrospection {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Note {
    String value() default "caf\u00e9 \u20ac";
    long big() default 1L << 40;
    double real() default 2.5;
    Class<?>[] types() default {int.class, String[].class};
  }

  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Typed {
    int value();
  }

  sealed interface Expression permits Leaf, Pair {}

  private record Leaf(@Note("leaf") int value) implements Expression, Serializable {}

  protected record Pair<T>(@Typed(1) T first, List<@Typed(2) T> rest) implements Expression {}

  enum Colour { RED { }, GREEN }

  @Note
  static class Holder<T extends Comparable<T>> extends @Typed(3) Object implements Serializable {
    static int count = Integer.parseInt("1");
    @Note("field") protected transient volatile @Typed(4) Map<String, T> map;
    String kept = "kept";
    @Note("method") synchronized <E extends Exception> @Typed(5) T get(@Note("parameter") int... at) throws E, IOException {
      return null;
    }
  }

  static List<String> sorted(Object[] items) {
    if (items == null) return null;
    List<String> texts = new ArrayList<>();
    for (Object item : items) texts.add(item.toString());
    Collections.sort(texts);
    return texts;
  }

  static String describe(Note note) {
    return note == null ? "-" : note.value().hashCode() + " " + note.big() + " " + note.real() + sorted(note.types());
  }

  public static void main(String[] args) throws Exception {
    class Local {}
    Class<?>[] classes = {ClassIntrospection.class, Expression.class, Leaf.class, Pair.class, Colour.class,
        Colour.RED.getClass(), Holder.class, Note.class, Local.class, new Object() {}.getClass(), Leaf[][].class,
        int[].class, void.class};
    for (Class<?> c : classes) {
      System.out.println(c.toGenericString() + " '" + c.getSimpleName() + "' " + c.getModifiers());
      System.out.println("  " + c.getSuperclass() + sorted(c.getInterfaces()) + c.getDeclaringClass() + " "
                         + c.getEnclosingClass() + " " + c.getEnclosingMethod() + " " + c.getNestHost());
      System.out.println("  " + sorted(c.getDeclaredClasses()) + sorted(c.getPermittedSubclasses())
                         + c.getNestMembers().length + sorted(c.getRecordComponents()));
      System.out.println("  " + sorted(c.getDeclaredFields()) + sorted(c.getDeclaredConstructors())
                         + sorted(c.getDeclaredMethods()));
      System.out.println("  " + Object.class.isAssignableFrom(c) + " " + Serializable.class.isAssignableFrom(c) + " "
                         + c.isInstance(new int[0]) + " " + c.getSigners());
    }
    System.out.println(sorted(Module.class.getDeclaredFields()) + " " + sorted(ClassLoader.class.getDeclaredFields()));

    Method get = Holder.class.getDeclaredMethod("get", int[].class);
    Field map = Holder.class.getDeclaredField("map");
    for (AnnotatedElement element : List.of(Holder.class, get, map, get.getParameters()[0], Leaf.class.getRecordComponents()[0]))
      System.out.println(describe(element.getAnnotation(Note.class)));
    System.out.println(get.toGenericString() + " " + get.getAnnotatedReturnType() + " " + map.getAnnotatedType() + " "
                       + Holder.class.getAnnotatedSuperclass());
    for (RecordComponent component : Pair.class.getRecordComponents())
      System.out.println(component.getAnnotatedType() + " " + component.getAccessor());
    System.out.println(sorted(Pair.class.getDeclaredConstructors()[0].getParameters()));

    for (String name : List.of("[[I", "[Ljava.lang.String;", "int", "", "java/lang/String", "no.Such", "[Lno.Such;", "[V",
                               "[L;", "Ljava.lang.String;", "a..b"))
      for (ClassLoader loader : new ClassLoader[] {null, ClassIntrospection.class.getClassLoader()}) {
        try {
          System.out.println(Class.forName(name, true, loader));
        } catch (ClassNotFoundException e) {
          System.out.println(e);
        }
      }

    System.out.println(ObjectStreamClass.lookup(Holder.class).getSerialVersionUID());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(new Object[] {new Leaf(3), new Holder<String>(), Colour.RED});
    }
    Object[] copy = (Object[]) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    System.out.println(copy[0] + " " + ((Holder<?>) copy[1]).kept + " " + (copy[2] == Colour.RED));
  }
}
