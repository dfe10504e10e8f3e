import static net.bytebuddy.matcher.ElementMatchers.named;

import java.lang.instrument.Instrumentation;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.asm.Advice;
import org.apache.commons.lang3.StringUtils;

/** Has Byte Buddy change a library's method, from the start or once it is hot. */
public class Advised {
    static class Exclaiming {
        @Advice.OnMethodExit
        static void exit(@Advice.Return(readOnly = false) String result) {
            result = result.concat("!");
        }
    }

    public static void premain(String options, Instrumentation instrumentation) {
        new AgentBuilder.Default().disableClassFormatChanges().with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
                .with(AgentBuilder.Listener.StreamWriting.toSystemError().withErrorsOnly())
                .type(named("org.apache.commons.lang3.StringUtils"))
                .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(Exclaiming.class).on(named("capitalize"))))
                .installOn(instrumentation);
    }

    static long lengths() {
        long sum = 0;
        for (int i = 0; i < 1_000_000; i++) sum += StringUtils.capitalize("word").length();
        return sum;
    }

    public static void main(String[] arguments) {
        System.out.println(lengths());
        if (arguments.length > 0) premain("", ByteBuddyAgent.install());
        System.out.println(lengths());
    }
}
