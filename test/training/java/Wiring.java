import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Supplier;
import java.util.logging.Logger;

/** What frameworks do: reflection, proxies, exceptions, addresses and logging. */
class Wiring implements Chores.Chore {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Route {
        String value();
    }

    public static class Page implements Supplier<String> {
        private List<String> words;

        @Route("/page")
        public String get() { return words.get(0); }
    }

    public Object run() throws Throwable {
        long total = 0;
        for (String word : Chores.words(60)) {
            Page page = Page.class.getConstructor().newInstance();
            for (Field field : Page.class.getDeclaredFields()) {
                field.setAccessible(true);
                field.set(page, List.of(word));
                total += field.getGenericType().getTypeName().length() + field.get(page).hashCode();
            }
            for (Method method : Page.class.getMethods()) {
                if (!method.isAnnotationPresent(Route.class)) continue;
                String query = URLEncoder.encode(method.invoke(page) + " &", StandardCharsets.UTF_8);
                URI address = URI.create("file:" + method.getAnnotation(Route.class).value() + "?" + query);
                total += URLDecoder.decode(address.toURL().getQuery(), StandardCharsets.UTF_8).length();
                total += MethodHandles.lookup().unreflect(method).bindTo(page).invoke().hashCode();
            }
            Supplier<?> proxy = (Supplier<?>) Proxy.newProxyInstance(getClass().getClassLoader(), Page.class.getInterfaces(),
                    (self, method, arguments) -> method.invoke(page, arguments));
            try {
                total += Integer.parseInt(proxy.get().toString());
            } catch (NumberFormatException e) {
                StringWriter trace = new StringWriter();
                new IllegalStateException(page.getClass().getSimpleName(), e).printStackTrace(new PrintWriter(trace));
                total += new StringReader(trace.toString()).skip(e.getStackTrace().length);
            }
            Logger.getLogger("wiring").fine(word);
        }
        Logger.getLogger("wiring").info("wired");
        return total;
    }
}
