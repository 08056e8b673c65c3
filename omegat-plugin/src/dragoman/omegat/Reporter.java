package dragoman.omegat;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.omegat.core.Core;
import org.omegat.core.data.EntryKey;
import org.omegat.core.data.IProject;
import org.omegat.core.data.ProjectProperties;
import org.omegat.core.data.SourceTextEntry;
import org.omegat.core.data.TMXEntry;
import org.omegat.core.events.IEntryEventListener;
import org.omegat.core.events.IProjectEventListener;
import org.omegat.util.Preferences;

/**
 * Finds confirmed segments. OmegaT has no event for them, so this compares stored translations with those
 * last seen. Saving also stores half-typed text, so the open segment counts only once it is left.
 * Every method runs on the Swing thread.
 */
final class Reporter implements IEntryEventListener, IProjectEventListener {
    // By source text for a default translation, by EntryKey for an alternative one.
    private final Map<Object, String> seen = new HashMap<>();
    private IProject project;
    private SourceTextEntry open;

    @Override
    public void onNewFile(String name) {
    }

    @Override
    public void onEntryActivated(SourceTextEntry entry) {
        follow();
        if (open != null && open != entry) {
            compare(open, true);
        }
        open = project == null ? null : entry;
    }

    @Override
    public void onProjectChanged(PROJECT_CHANGE_TYPE change) {
        follow();
        if (change == PROJECT_CHANGE_TYPE.SAVE) {
            compareAll(open, true); // catches Search and Replace
        } else if (change == PROJECT_CHANGE_TYPE.COMPILE) {
            finish();
        }
    }

    /** Reports everything, the open segment too. */
    void finish() {
        compareAll(null, true);
    }

    /** Keeps up with the project that is loaded. Events come late and in no fixed order. */
    private void follow() {
        IProject loaded = Core.getProject().isProjectLoaded() ? Core.getProject() : null;
        if (loaded != project) {
            finish();
            project = loaded;
            open = null;
            seen.clear();
            compareAll(null, false);
        }
    }

    private void compareAll(SourceTextEntry except, boolean report) {
        if (project == null) {
            return;
        }
        for (SourceTextEntry entry : project.getAllEntries()) {
            if (except == null || !except.getSrcText().equals(entry.getSrcText())) {
                compare(entry, report);
            }
        }
    }

    private void compare(SourceTextEntry entry, boolean report) {
        TMXEntry stored = project.getTranslationInfo(entry);
        boolean translated = stored.isTranslated() && !stored.translation.trim().isEmpty();
        boolean alternative = stored.isTranslated() && !stored.defaultTranslation;
        if (changed(entry.getKey(), translated && alternative ? stored.translation : null) && report) {
            send(entry, segmentKey(entry.getKey()), translated && alternative ? stored : null);
        }
        if (!alternative && changed(entry.getSrcText(), translated ? stored.translation : null) && report) {
            send(entry, digest(entry.getSrcText()), translated ? stored : null);
        }
    }

    private boolean changed(Object key, String translation) {
        return !Objects.equals(translation, translation == null ? seen.remove(key) : seen.put(key, translation));
    }

    /** Tells each domain that is being taught. A null translation takes the earlier one back. */
    private void send(SourceTextEntry entry, String segment, TMXEntry translation) {
        String author = Preferences.getPreferenceDefault(Preferences.TEAM_AUTHOR, System.getProperty("user.name"));
        if (translation != null && (translation.linked != null || !author.equals(translation.changer))) {
            return; // filled in from a memory, or a teammate's work
        }
        ProjectProperties properties = project.getProjectProperties();
        String key = "omegat/" + properties.getProjectName() + "/" + segment;
        for (Engine engine : Plugin.ENGINES) {
            if (!engine.isEnabled() || !engine.isPupil()) {
                continue;
            }
            if (translation == null) {
                Plugin.outbox.add(engine.domain(), "DELETE", "edits?key=" + Server.escape(key), null);
            } else {
                Plugin.outbox.add(engine.domain(), "POST", "edits", Json.object(
                        "source", entry.getSrcText(),
                        "target", translation.translation,
                        "markup", true,
                        "draft", engine.draftOf(entry.getSrcText()),
                        "author", author.trim().isEmpty() ? null : author,
                        "key", key,
                        "file", properties.getProjectName(),
                        "languages", Engine.languages(properties.getSourceLanguage(), properties.getTargetLanguage())));
            }
        }
    }

    /** The same keys come out of project_save.tmx in dragoman/project/omegat.py, so no edit counts twice. */
    private static String segmentKey(EntryKey key) {
        return digest(Stream.of(key.sourceText, key.file, key.id, key.prev, key.next, key.path)
                .map(part -> Objects.toString(part, "")).collect(Collectors.joining("\0")));
    }

    static String digest(String text) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
            return String.format("%064x", new BigInteger(1, hash)).substring(0, 32);
        } catch (NoSuchAlgorithmException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
