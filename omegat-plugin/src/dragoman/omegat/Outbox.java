package dragoman.omegat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.omegat.util.Log;

/**
 * Edits on their way to the server: a folder for each domain, a file for each request, sent in order.
 * A file is deleted only once the server has acknowledged it. Sending one twice does no harm.
 */
final class Outbox {
    private static final long RETRY_SECONDS = 15;

    private final Path folder;
    private final Server server;
    private final Map<String, String> troubles = new ConcurrentHashMap<>();
    private final ScheduledExecutorService sender = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "dragoman outbox");
        thread.setDaemon(true);
        return thread;
    });
    private long lastNumber;

    Outbox(Path folder, Server server) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.server = server;
        for (Path queue : list(folder)) {
            for (Path request : waiting(queue)) {
                lastNumber = Math.max(lastNumber, Long.parseLong(request.getFileName().toString().substring(0, 18)));
            }
        }
        sender.scheduleWithFixedDelay(this::sendAll, 0, RETRY_SECONDS, TimeUnit.SECONDS);
    }

    synchronized void add(String domain, String method, String route, Object body) {
        // From the clock, so that two running OmegaTs do not choose one name.
        lastNumber = Math.max(lastNumber + 1, System.currentTimeMillis() * 1000);
        try {
            Path queue = Files.createDirectories(folder.resolve(Server.escape(domain)));
            Path part = Files.createTempFile(queue, "edit", ".part"); // readable by this user only
            Object request = Json.object("method", method, "path", Server.path(domain, route), "body", body);
            Files.write(part, Json.write(request).getBytes(StandardCharsets.UTF_8));
            Path file = queue.resolve(String.format(Locale.ROOT, "%018d.json", lastNumber));
            Files.move(part, file, StandardCopyOption.ATOMIC_MOVE);
            sender.execute(() -> {
                if (trouble(domain) == null) { // otherwise the next draft or retry tries again
                    send(queue);
                }
            });
        } catch (IOException fault) {
            Log.log(fault);
            Plugin.showTrouble("An edit could not be saved in " + folder + ".");
        }
    }

    /** Tries to send what is waiting. False if that is still going on after the time given. */
    boolean flush(String domain, long seconds) throws InterruptedException {
        try {
            sender.submit(() -> send(folder.resolve(Server.escape(domain)))).get(seconds, TimeUnit.SECONDS);
            return true;
        } catch (TimeoutException | ExecutionException late) {
            return false;
        }
    }

    /** Why this domain's edits are waiting, or null. */
    String trouble(String domain) {
        return troubles.get(Server.escape(domain));
    }

    private void sendAll() {
        try {
            list(folder).forEach(this::send);
        } catch (IOException fault) {
            Log.log(fault);
        }
    }

    private void send(Path queue) {
        String name = queue.getFileName().toString();
        try {
            for (Path file : waiting(queue)) {
                sendOne(file);
            }
            troubles.remove(name);
        } catch (IOException fault) {
            troubles.put(name, fault.getMessage() + " Your edits are kept, and will be sent later.");
        }
    }

    private void sendOne(Path file) throws IOException {
        try {
            Object request = Json.read(new String(Files.readAllBytes(file), StandardCharsets.UTF_8));
            server.call((String) Json.field(request, "method"), (String) Json.field(request, "path"),
                    Json.field(request, "body"));
        } catch (NoSuchFileException taken) {
            return; // another running OmegaT has sent it
        } catch (IllegalArgumentException damaged) {
            Log.log("dragoman: dropped the damaged file " + file);
        } catch (Server.Refusal refusal) {
            if (!refusal.isFinal()) {
                throw refusal;
            }
            // OmegaT's project still has the translation, and a copy here would outlive a purge.
            Log.log("dragoman: an edit was refused with status " + refusal.status);
            if (refusal.status != Server.OTHER_LANGUAGES) {
                Plugin.showTrouble("An edit was not learned. " + refusal.getMessage());
            }
        }
        Files.deleteIfExists(file);
    }

    private static List<Path> waiting(Path queue) throws IOException {
        List<Path> files = list(queue);
        files.removeIf(file -> !file.getFileName().toString().matches("[0-9]{18}\\.json"));
        return files;
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return files.sorted().collect(Collectors.toList());
        }
    }
}
