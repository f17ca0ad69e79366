import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;

/**
 * Keeps a JVM warm: each order gets a fresh class loader, and so fresh static fields.
 * src/run/server.rs has the protocol. Its arguments are `-cp FOLDER CLASS` or `-jar FILE`.
 */
public class HardcaseDriver {
    private static final String NAME = "HardcaseDriver";
    private static final int MAX_ORDER = 4096;
    private static final long MAX_GARBAGE = 96 << 20;
    /** The members that a program finds here in place of the JVM's own. */
    private static final List<String> REPLACED = Arrays.asList(
        "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err");
    private static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();

    public static FileDescriptor in, out, err;
    private static Closeable[] streams;
    private static volatile int code;
    private static volatile boolean hasExited;
    private static URLClassLoader files;

    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            if (!hasExited) super.uncaughtException(thread, error);
        }
    };

    /** Nothing that is printed afterwards counts, whatever catches the error. */
    public static synchronized void exit(int status) throws IOException {
        if (!hasExited) code = status;
        hasExited = true;
        for (Closeable stream : streams) stream.close();
        throw new Error("exit");
    }

    public static void main(String[] arguments) throws Exception {
        File path = new File(arguments[1]), given = new File(System.getenv("HARDCASE_WARM"));
        files = new URLClassLoader(new URL[] {path.toURI().toURL()}, null);
        String main = path.isDirectory() ? arguments[2]
            : new JarFile(path).getManifest().getMainAttributes().getValue("Main-Class");
        InputStream orders = new FileInputStream(new File(given, "orders"));
        OutputStream replies = new FileOutputStream(new File(given, "replies"), true);
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        Runtime runtime = Runtime.getRuntime();
        byte[] order = new byte[MAX_ORDER];
        for (long micros = 0;;) {
            replies.write((((code & 255) << 8) + " " + micros + " 0\n").getBytes());
            // A thread that is left would meddle with the next run.
            if (THREADS.activeCount() > 0) runtime.halt(0);
            if (runtime.totalMemory() - runtime.freeMemory() > MAX_GARBAGE) System.gc();
            String[] words = new String(order, 0, orders.read(order), "UTF-8").split("\0");
            long started = System.nanoTime();
            run(main, Arrays.copyOf(words, words.length - 1), new File(given, "stdin"));
            micros = (System.nanoTime() - started) / 1000;
            if (!properties.equals(System.getProperties())) System.setProperties((Properties) properties.clone());
            if (locale != Locale.getDefault()) Locale.setDefault(locale);
            TimeZone.setDefault(null);
            Thread.setDefaultUncaughtExceptionHandler(null);
        }
    }

    private static void run(String main, String[] arguments, File input) throws Exception {
        try (FileInputStream stdin = new FileInputStream(input);
             FileOutputStream stdout = new FileOutputStream(".stdout", true);
             FileOutputStream stderr = new FileOutputStream(".stderr", true)) {
            in = stdin.getFD();
            out = stdout.getFD();
            err = stderr.getFD();
            streams = new Closeable[] {stdin, stdout, stderr};
            System.setIn(new BufferedInputStream(stdin));
            System.setOut(new PrintStream(new BufferedOutputStream(stdout, 128), true));
            System.setErr(new PrintStream(stderr, true));
            code = 0;
            hasExited = false;
            ClassLoader loader = new Loader();
            Thread first = new Thread(THREADS, () -> start(loader, main, arguments), "main");
            first.setContextClassLoader(loader);
            first.start();
            for (Thread thread = first; thread != null && !hasExited; thread = awaited()) thread.join(10);
            for (int tries = 0; awaited() != null && tries < 20; tries++) Thread.sleep(0, 100_000);
        }
    }

    private static void start(ClassLoader loader, String main, String[] arguments) {
        try {
            Method method = Class.forName(main, true, loader).getMethod("main", String[].class);
            method.setAccessible(true);
            method.invoke(null, (Object) arguments);
        } catch (Throwable error) {
            if (!hasExited) code = 1;
            THREADS.uncaughtException(Thread.currentThread(), error instanceof InvocationTargetException ? error.getCause() : error);
        }
    }

    /** A thread that keeps the program running, if there is one. */
    private static Thread awaited() {
        Thread[] all = new Thread[THREADS.activeCount() + 16];
        THREADS.enumerate(all);
        for (Thread thread : all) if (thread != null && !thread.isDaemon()) return thread;
        return null;
    }

    private static class Loader extends ClassLoader {
        Loader() {
            super(ClassLoader.getSystemClassLoader());
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolves) throws ClassNotFoundException {
            synchronized (this) {
                byte[] bytes = CLASSES.computeIfAbsent(name, HardcaseDriver::read);
                if (bytes.length == 0) return getParent().loadClass(name);
                Class<?> known = findLoadedClass(name);
                return known != null ? known : defineClass(name, bytes, 0, bytes.length);
            }
        }
    }

    /** Empty unless it is a class of the program's own. */
    private static byte[] read(String name) {
        URL place = files.findResource(name.replace('.', '/') + ".class");
        if (place == null) return new byte[0];
        try (InputStream stream = place.openStream()) {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            byte[] part = new byte[8192];
            for (int length; (length = stream.read(part)) > 0;) whole.write(part, 0, length);
            return redirected(whole.toByteArray());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Adds this class to a class file's constant pool, and points the replaced members at it. */
    private static byte[] redirected(byte[] file) {
        final int text = 1, type = 7, field = 9, method = 10;
        // The size of each kind of constant, by its tag.
        final int[] sizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8), end = 10;
        int[] starts = new int[count];
        for (int number = 1; number < count; number++) {
            int tag = file[end];
            starts[number] = end + 1;
            end += 1 + sizes[tag] + (tag == text ? bytes.getChar(end + 1) : 0);
            if (sizes[tag] == 8) number++;
        }
        for (int start : starts) {
            if (start == 0 || file[start - 1] != field && file[start - 1] != method) continue;
            StringJoiner member = new StringJoiner(".");
            for (int part : new int[] {start, start + 2}) {
                int name = starts[bytes.getChar(starts[bytes.getChar(part)])];
                member.add(new String(file, name + 2, bytes.getChar(name)));
            }
            if (REPLACED.contains(member.toString())) bytes.putChar(start, (char) (count + 1));
        }
        bytes.putChar(8, (char) (count + 2));
        return ByteBuffer.allocate(file.length + NAME.length() + 6).put(file, 0, end)
            .put((byte) text).putChar((char) NAME.length()).put(NAME.getBytes())
            .put((byte) type).putChar((char) count).put(file, end, file.length - end).array();
    }
}
