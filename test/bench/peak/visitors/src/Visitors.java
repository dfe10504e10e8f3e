import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Interprets a small program that sums greatest common divisors. Argument: how many times. */
public class Visitors {
    interface Visitor<R> {
        R visit(Literal node);
        R visit(Name node);
        R visit(Binary node);
        R visit(Assignment node);
        R visit(Conditional node);
        R visit(Loop node);
        R visit(Block node);
        R visit(Lambda node);
        R visit(Call node);
    }

    interface Node {
        <R> R accept(Visitor<R> visitor);
    }

    enum Operator { PLUS, REMAINDER, LESS, EQUAL }

    record Literal(Object value) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Name(String text) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Binary(Node left, Operator operator, Node right) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Assignment(Name target, Node value) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Conditional(Node condition, Node then, Node otherwise) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Loop(Node condition, Node body) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Block(List<Node> steps) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Lambda(List<Name> parameters, Node body) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    record Call(Node callee, List<Node> arguments) implements Node {
        public <R> R accept(Visitor<R> visitor) { return visitor.visit(this); }
    }

    interface Callable {
        Object call(List<Object> arguments);
    }

    static class Scope {
        private final Map<String, Object> values = new HashMap<>();
        private final Scope outer;

        Scope(Scope outer) { this.outer = outer; }

        void define(String name, Object value) { values.put(name, value); }

        Object lookUp(String name) {
            Object value = values.get(name);
            if (value != null) return value;
            if (outer == null) throw new IllegalStateException(name + " is not defined");
            return outer.lookUp(name);
        }
    }

    static class Evaluator implements Visitor<Object> {
        private final Scope scope;

        Evaluator(Scope scope) { this.scope = scope; }

        private boolean holds(Node condition) { return Boolean.TRUE.equals(condition.accept(this)); }

        public Object visit(Literal node) { return node.value(); }

        public Object visit(Name node) { return scope.lookUp(node.text()); }

        public Object visit(Binary node) {
            Object left = node.left().accept(this), right = node.right().accept(this);
            return switch (node.operator()) {
                case PLUS -> (Long) left + (Long) right;
                case REMAINDER -> (Long) left % (Long) right;
                case LESS -> (Long) left < (Long) right;
                case EQUAL -> left.equals(right);
            };
        }

        public Object visit(Assignment node) {
            Object value = node.value().accept(this);
            scope.define(node.target().text(), value);
            return value;
        }

        public Object visit(Conditional node) { return (holds(node.condition()) ? node.then() : node.otherwise()).accept(this); }

        public Object visit(Loop node) {
            while (holds(node.condition())) node.body().accept(this);
            return false;
        }

        public Object visit(Block node) {
            Object last = false;
            for (Node step : node.steps()) last = step.accept(this);
            return last;
        }

        public Object visit(Lambda node) {
            return (Callable) arguments -> {
                Scope inner = new Scope(scope);
                for (int i = 0; i < arguments.size(); i++) inner.define(node.parameters().get(i).text(), arguments.get(i));
                return node.body().accept(new Evaluator(inner));
            };
        }

        public Object visit(Call node) {
            List<Object> arguments = new ArrayList<>();
            for (Node argument : node.arguments()) arguments.add(argument.accept(this));
            return ((Callable) node.callee().accept(this)).call(arguments);
        }
    }

    static Node program(long modulus) {
        Name gcd = new Name("gcd"), a = new Name("a"), b = new Name("b"), i = new Name("i"), sum = new Name("sum");
        Node zero = new Literal(0L);
        Node euclid = new Conditional(new Binary(b, Operator.EQUAL, zero), a,
                new Call(gcd, List.of(b, new Binary(a, Operator.REMAINDER, b))));
        Node divisor = new Call(new Name("max"), List.of(new Call(gcd, List.of(i, new Literal(modulus))), new Literal(2L)));
        Node step = new Block(List.of(new Assignment(sum, new Binary(sum, Operator.PLUS, divisor)),
                new Assignment(i, new Binary(i, Operator.PLUS, new Literal(1L)))));
        return new Block(List.of(new Assignment(gcd, new Lambda(List.of(a, b), euclid)), new Assignment(i, zero),
                new Assignment(sum, zero), new Loop(new Binary(i, Operator.LESS, new Literal(10_000L)), step), sum));
    }

    public static void main(String[] arguments) {
        Scope library = new Scope(null);
        library.define("max", (Callable) pair -> Math.max((Long) pair.get(0), (Long) pair.get(1)));
        long sum = 0;
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--)
            sum += (Long) program(5000 + round).accept(new Evaluator(new Scope(library)));
        System.out.println(sum);
    }
}
