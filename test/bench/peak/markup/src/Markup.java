import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Builds a report as a tree, and writes it as HTML. Argument: how many hundreds of reports. */
public class Markup {
    interface Sink {
        void put(char letter);

        default Sink put(CharSequence text) {
            for (int i = 0; i < text.length(); i++) put(text.charAt(i));
            return this;
        }
    }

    static class Buffer implements Sink {
        private final StringBuilder text = new StringBuilder();

        @Override
        public void put(char letter) { text.append(letter); }

        @Override
        public String toString() { return text.toString(); }
    }

    static class Indenter implements Sink {
        private final Sink next;
        private int depth;
        private boolean startsLine = true;

        Indenter(Sink next) { this.next = next; }

        void indented(Runnable writing) {
            depth++;
            try {
                writing.run();
            } finally {
                depth--;
            }
        }

        @Override
        public void put(char letter) {
            if (startsLine) next.put(" ".repeat(depth));
            startsLine = letter == '\n';
            next.put(letter);
        }
    }

    record Escaper(Sink next) implements Sink {
        @Override
        public void put(char letter) {
            switch (letter) {
                case '<' -> next.put("&lt;");
                case '&' -> next.put("&amp;");
                case '"' -> next.put("&quot;");
                default -> next.put(letter);
            }
        }
    }

    abstract static class Node {
        abstract void write(Indenter out);

        int countWords() { return 0; }
    }

    static class Text extends Node {
        private final String content;

        Text(Object content) { this.content = String.valueOf(content); }

        @Override
        void write(Indenter out) { new Escaper(out).put(content).put('\n'); }

        @Override
        int countWords() { return content.split(" ").length; }
    }

    static class Comment extends Node {
        private final String remark;

        Comment(String remark) { this.remark = remark; }

        @Override
        void write(Indenter out) { out.put("<!-- " + remark.replace("--", "- -") + " -->\n"); }
    }

    static class Element extends Node {
        private final Map<String, String> attributes = new LinkedHashMap<>();
        private final List<Node> children = new ArrayList<>();
        private final String tag;

        Element(String tag) { this.tag = tag; }

        Element set(String name, String value) {
            attributes.merge(name, value, (old, added) -> old + " " + added);
            return this;
        }

        Element add(Node child) {
            children.add(child);
            return this;
        }

        @Override
        void write(Indenter out) {
            out.put("<").put(tag);
            for (Map.Entry<String, String> attribute : attributes.entrySet()) {
                out.put(" ").put(attribute.getKey()).put("=\"");
                new Escaper(out).put(attribute.getValue());
                out.put('"');
            }
            out.put(">\n");
            out.indented(() -> children.forEach(child -> child.write(out)));
            out.put("</").put(tag).put(">\n");
        }

        @Override
        int countWords() {
            int words = 0;
            for (Node child : children) words += child.countWords();
            return words;
        }
    }

    static Node report(int number) {
        String[] goods = {"nuts & bolts", "planks of < 2 m", "\"quick\" cement", "roof tiles", "copper pipe by the metre"};
        Element table = new Element("table").set("id", "stock-" + number);
        for (int row = 0; row < 40; row++) {
            int stock = (number + row) * 37 % 500;
            Element line = new Element("tr").set("class", row % 2 == 0 ? "even" : "odd");
            if (stock < 50) line.set("class", "low").add(new Comment("order more -- soon"));
            Element link = new Element("a").set("href", "/goods?row=" + row + "&report=" + number);
            table.add(line.add(new Element("td").add(link.add(new Text(goods[row % goods.length]))))
                    .add(new Element("td").add(new Text(stock))));
        }
        return new Element("body").add(new Element("h1").add(new Text("Report " + number))).add(table);
    }

    public static void main(String[] arguments) {
        long sum = 0;
        for (int number = Integer.parseInt(arguments[0]) * 100; number > 0; number--) {
            Node report = report(number);
            Buffer page = new Buffer();
            report.write(new Indenter(page));
            sum += page.toString().hashCode() + report.countWords();
        }
        System.out.println(sum);
    }
}
