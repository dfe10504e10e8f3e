/** An exception of the programs' own. */
final class Failure extends RuntimeException {}
