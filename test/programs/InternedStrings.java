import java.lang.ref.WeakReference;

/** Interned strings keep their identity through collections, and do not outlive their last use. */
public class InternedStrings {
  static Object garbage;

  static WeakReference<?>[] internAndDrop() {
    WeakReference<?>[] references = new WeakReference<?>[1000];
    for (int i = 0; i < references.length; i++) references[i] = new WeakReference<>(("dropped" + i).intern());
    return references;
  }

  public static void main(String[] args) {
    for (String literal : new String[] {"", "java.base", "a\0b", "caf\u00e9", "\u0101", "\1\1", "\ud83d\ude00", "\ud83d"})
      System.out.println(literal.length() + " " + (new String(literal.toCharArray()).intern() == literal));

    // Young collections move these, while the table grows.
    String[] young = new String[3000];
    int moved = 0;
    for (int i = 0; i < young.length; i++) {
      young[i] = ("young" + i).intern();
      garbage = new long[800];
      moved += ("young" + i / 2).intern() == young[i / 2] && ("young" + i).intern() == young[i] ? 1 : 0;
    }
    System.out.println(moved);

    String[] kept = new String[5000];
    for (int i = 0; i < kept.length; i++) kept[i] = ("kept\u20ac" + i).intern();
    WeakReference<?>[] dropped = internAndDrop();
    System.gc();
    int same = 0, cleared = 0;
    for (int i = 0; i < kept.length; i++) same += ("kept\u20ac" + i).intern() == kept[i] ? 1 : 0;
    for (WeakReference<?> reference : dropped) cleared += reference.get() == null ? 1 : 0;
    // A stale word on the stack may keep a few.
    System.out.println(same + " " + (cleared > dropped.length / 2));
  }
}
