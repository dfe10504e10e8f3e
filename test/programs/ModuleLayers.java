import java.io.*;
import java.lang.module.*;
import java.util.*;

/** The VM enforces the reads and exports of a module that is defined at run time. */
public class ModuleLayers {
  /** A class whose static method `run` loads a class constant. */
  static byte[] classThatNames(String name, String target) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeInt(0xcafebabe);
    out.writeInt(52);
    out.writeShort(10);
    for (String text : List.of(name, "java/lang/Object", target, "run", "()Ljava/lang/Object;", "Code")) {
      out.writeByte(1);
      out.writeUTF(text);
    }
    for (int index = 1; index <= 3; index++) {
      out.writeByte(7);
      out.writeShort(index);
    }
    for (int word : new int[] {0x21, 7, 8, 0, 0, 1, 0x9, 4, 5, 1, 6, 0, 16, 1, 0, 0, 4, 0x1300, 0x09b0, 0, 0, 0})
      out.writeShort(word);
    return bytes.toByteArray();
  }

  static class Loader extends ClassLoader {
    int count;

    void tryNaming(String inPackage, String target) throws Exception {
      byte[] bytes = classThatNames(inPackage + "/User" + count++, target);
      Class<?> user = defineClass(null, bytes, 0, bytes.length);
      try {
        System.out.println(user.getMethod("run").invoke(null));
      } catch (java.lang.reflect.InvocationTargetException e) {
        System.out.println(e.getCause().toString().replaceAll("@0x\\p{XDigit}+", "@hash"));
      }
    }
  }

  static ModuleLayer.Controller defineModule(String name, String packageName, ClassLoader loader) {
    ModuleDescriptor descriptor = ModuleDescriptor.newModule(name).version("1.2").exports(packageName).build();
    ModuleReference reference = new ModuleReference(descriptor, null) {
      public ModuleReader open() { throw new UnsupportedOperationException(); }
    };
    ModuleFinder finder = new ModuleFinder() {
      public Optional<ModuleReference> find(String wanted) { return Optional.of(reference).filter(r -> wanted.equals(name)); }
      public Set<ModuleReference> findAll() { return Set.of(reference); }
    };
    Configuration configuration = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of(name));
    return ModuleLayer.defineModules(configuration, List.of(ModuleLayer.boot()), module -> loader);
  }

  public static void main(String[] args) throws Exception {
    System.out.println(Object.class.getModule() + " " + int[].class.getModule() + " " + java.sql.Date.class.getModule());
    System.out.println(String.class.getPackage() + " " + java.util.logging.Level.class.getPackage());

    Loader loader = new Loader();
    ModuleLayer.Controller controller = defineModule("sample", "inside", loader);
    Module module = controller.layer().findModule("sample").get();
    for (String inPackage : List.of("inside", "outside"))
      for (String target : List.of("java/util/List", "jdk/internal/misc/VM", "java/sql/Date", "ModuleLayers"))
        loader.tryNaming(inPackage, target);
    controller.addReads(module, java.sql.Date.class.getModule()).addReads(module, ModuleLayers.class.getModule());
    loader.tryNaming("inside", "java/sql/Date");
    loader.tryNaming("inside", "ModuleLayers");

    for (String[] clash : new String[][] {{"sample", "other"}, {"second", "inside"}, {"third", "outside"}}) {
      try {
        defineModule(clash[0], clash[1], loader);
      } catch (LayerInstantiationException e) {
        System.out.println(e);
      }
    }
  }
}
