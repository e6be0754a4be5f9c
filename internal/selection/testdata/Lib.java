package p;

import java.lang.annotation.*;

/** Code that each benchmark of Bench reaches in another way. */
public class Lib {
    public static class Parent { public int work() { return 1; } }
    public static class Child extends Parent { /*override*/ }
    public interface Defaults { default int work() { return 2; } }
    public static class Defaulted implements Defaults { }

    public static class Box { /*flag*/ int value; /*field*/ public /*lock*/ int get() { return value; } public void empty() { /*empty*/ } }

    @Retention(RetentionPolicy.RUNTIME) public @interface Size { int value(); }
    @Size(3) public static class Sized { }

    public static class Table {
        public static int rows = 4, columns = fill();
        private static int fill() { return 5; }
    }

    public interface Shape { int area(); }
    public static class A implements Shape { public int area() { return 6; } }
    public static class B implements Shape { public int area() { return 7; } }
    public static class C implements Shape { public int area() { return 8; } }
    public static class Rare implements Shape { public int area() { return 9; } }

    public static class Methods {
        public static int sum(int a) { return a + 10; }
        public static int sum(int a, int b) { return a + b + 11; }
        public static int größe() { return 12; }
        public static int background() { return 13; }
        public static int reflected() { return 14; }
        public static int huge(int x) { /*HUGE*/ return x + 15; }
    }
}
