interface Action {
    int apply(int n);

    default int twice(int n) {
        return apply(apply(n) + 1);
    }
}
