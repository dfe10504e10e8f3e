public class InheritedMain extends HotLoop {}
