package dragoman.omegat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import javax.swing.JCheckBoxMenuItem;
import javax.swing.JMenu;
import javax.swing.SwingUtilities;
import org.omegat.core.Core;
import org.omegat.core.CoreEvents;
import org.omegat.core.events.IApplicationEventListener;
import org.omegat.util.Log;
import org.omegat.util.Preferences;
import org.omegat.util.StaticUtils;

/** What OmegaT loads: one engine for each served domain, and a reporter of confirmed segments. */
public final class Plugin {
    static final List<String> DOMAINS = new ArrayList<>();
    static final List<Engine> ENGINES = new ArrayList<>();
    static Server server;
    static Outbox outbox;
    static Reporter reporter;

    private static final String TROUBLE_MESSAGE = "LD_ERROR"; // "ERROR: {0}" in every version
    private static boolean troubleShown;

    private Plugin() {
    }

    public static void loadPlugins() {
        Path folder = Paths.get(StaticUtils.getConfigDir(), "dragoman");
        try {
            Files.createDirectories(folder);
            server = new Server(folder.resolve("settings.properties"));
            outbox = new Outbox(folder.resolve("outbox"), server);
            DOMAINS.addAll(domains(folder.resolve("domains.txt")));
        } catch (IOException fault) {
            Core.pluginLoadingError("dragoman: " + fault.getMessage());
            return;
        }
        // OmegaT makes one instance for each registration, and only now.
        DOMAINS.forEach(domain -> Core.registerMachineTranslationClass(Engine.class));

        reporter = new Reporter();
        CoreEvents.registerEntryEventListener(reporter);
        CoreEvents.registerProjectChangeListener(reporter);
        CoreEvents.registerApplicationEventListener(new IApplicationEventListener() {
            @Override
            public void onApplicationStartup() {
                addMenu();
            }

            @Override
            public void onApplicationShutdown() {
                reporter.finish();
            }
        });
    }

    public static void unloadPlugins() {
    }

    /** The domains served now, or last time if the server is away. */
    private static List<String> domains(Path remembered) throws IOException {
        try {
            Files.write(remembered, server.domains());
        } catch (IOException fault) {
            Log.log("dragoman: " + fault.getMessage());
        }
        return Files.exists(remembered) ? Files.readAllLines(remembered) : new ArrayList<>();
    }

    private static void addMenu() {
        if (ENGINES.isEmpty() && !DOMAINS.isEmpty() || Core.getMainWindow().getMainMenu() == null) {
            return; // console mode
        }
        JMenu menu = new JMenu("Teach dragoman");
        for (Engine engine : ENGINES) {
            JCheckBoxMenuItem item = new JCheckBoxMenuItem(engine.getName(), engine.isPupil());
            item.addActionListener(event -> Preferences.setPreference(engine.pupilPreference(), item.isSelected()));
            menu.add(item);
        }
        if (ENGINES.isEmpty()) {
            menu.add("No domain found. Start \"dragoman serve\", then restart OmegaT.").setEnabled(false);
        }
        Core.getMainWindow().getMainMenu().getMachineTranslationMenu().add(menu);
    }

    /** Says in the status bar what is wrong; null clears it. */
    static void showTrouble(String message) {
        SwingUtilities.invokeLater(() -> {
            if (message != null) {
                Core.getMainWindow().showStatusMessageRB(TROUBLE_MESSAGE, "dragoman: " + message);
            } else if (troubleShown) {
                Core.getMainWindow().showStatusMessageRB(null);
            }
            troubleShown = message != null;
        });
    }
}
