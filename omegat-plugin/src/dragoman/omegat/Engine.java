package dragoman.omegat;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.swing.SwingUtilities;
import org.omegat.core.machinetranslators.BaseTranslate;
import org.omegat.util.Language;
import org.omegat.util.Preferences;

/** One domain in OmegaT's Machine Translation menu. It caches nothing: any edit can change any draft. */
public final class Engine extends BaseTranslate {
    private static final long PATIENCE_SECONDS = 10;
    private static final int DRAFTS_KEPT = 100;

    // No initialiser: the superclass's constructor asks for the name, which sets this.
    private String domain;

    private final Set<String> refusedLanguages = ConcurrentHashMap.newKeySet();

    @SuppressWarnings("serial")
    private final Map<String, String> drafts = new LinkedHashMap<String, String>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, String> eldest) {
            return size() > DRAFTS_KEPT;
        }
    };

    public Engine() {
        Plugin.ENGINES.add(this);
    }

    String domain() {
        if (domain == null) {
            domain = Plugin.DOMAINS.get(Plugin.ENGINES.size() % Plugin.DOMAINS.size());
        }
        return domain;
    }

    /** "DariLegal" is shown as "Dari Legal". OmegaT reads markup and mnemonics in a name. */
    @Override
    public String getName() {
        return domain().replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[_<>&]", " ") + " (dragoman)";
    }

    @Override
    protected String getPreferenceName() {
        return "dragoman_use_" + preferenceSuffix();
    }

    String pupilPreference() {
        return "dragoman_teach_" + preferenceSuffix();
    }

    /** A preference's name becomes an XML element. */
    private String preferenceSuffix() {
        return domain().matches("[A-Za-z0-9_-]+") ? domain() : Reporter.digest(domain());
    }

    /** Whether this domain is taught, while it is switched on. */
    boolean isPupil() {
        return Preferences.isPreferenceDefault(pupilPreference(), true);
    }

    /** The draft that the translator was last shown for this source, or null. It goes back with the edit. */
    synchronized String draftOf(String source) {
        return drafts.get(source);
    }

    @Override
    public String getCachedTranslation(Language source, Language target, String text) {
        return null;
    }

    @Override
    protected String translate(Language source, Language target, String text) throws Exception {
        try {
            awaitEarlierEdits();
            Object reply = Plugin.server.call("POST", Server.path(domain(), "translate"), Json.object(
                    "segments", Collections.singletonList(text),
                    "markup", true,
                    "languages", languages(source, target)));
            String draft = (String) Json.field(((List<?>) Json.field(reply, "drafts")).get(0), "text");
            synchronized (this) {
                drafts.put(text, draft);
            }
            Plugin.showTrouble(Plugin.outbox.trouble(domain()));
            return draft;
        } catch (IOException fault) {
            if (fault instanceof Server.Refusal && ((Server.Refusal) fault).status == Server.OTHER_LANGUAGES) {
                // Said once: a translator may well leave a domain on for each of their languages.
                if (refusedLanguages.add(source + " " + target)) {
                    Plugin.showTrouble(fault.getMessage());
                }
                return null;
            }
            String waiting = Plugin.outbox.trouble(domain());
            Plugin.showTrouble(waiting == null ? fault.getMessage() : waiting);
            throw fault;
        }
    }

    /** The segment just left is reported from the Swing thread, and this request could overtake it. */
    private void awaitEarlierEdits() throws IOException, InterruptedException {
        CountDownLatch reported = new CountDownLatch(1);
        SwingUtilities.invokeLater(reported::countDown);
        if (!reported.await(PATIENCE_SECONDS, TimeUnit.SECONDS)
                || !Plugin.outbox.flush(domain(), PATIENCE_SECONDS)) {
            throw new IOException("No draft yet, since earlier edits are still being learned.");
        }
    }

    static Map<String, Object> languages(Language source, Language target) {
        return Json.object("source", source.getLanguage(), "target", target.getLanguage());
    }
}
