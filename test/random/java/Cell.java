/** An object with a field of each type. */
class Cell {
    boolean booleanField;
    byte byteField;
    short shortField;
    char charField;
    int intField;
    long longField;
    float floatField;
    double doubleField;
    Cell cellField = Values.sharedCell;
    Object objectField;

    Cell(int n) {
        intField = n;
    }
}
