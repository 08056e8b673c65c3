package dragoman.omegat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URL;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;

/** A client of the JSON API of "dragoman serve". */
final class Server {
    static final int OTHER_LANGUAGES = 412;

    private static final int CONNECT_MILLISECONDS = 2_000;
    private static final int LIST_MILLISECONDS = 5_000; // OmegaT's start waits for the list
    private static final int REPLY_MILLISECONDS = 60_000;

    private final String url;
    private final String token;
    private final SSLSocketFactory trust;

    /** The server answered, with an error. */
    @SuppressWarnings("serial")
    static final class Refusal extends IOException {
        final int status;

        Refusal(int status, String message) {
            super(message);
            this.status = status;
        }

        /** Whether the request itself is at fault, so that sending it again cannot help. */
        boolean isFinal() {
            return status == 409 || status == OTHER_LANGUAGES || status == 413 || status == 422;
        }
    }

    Server(Path settingsFile) throws IOException {
        Properties settings = new Properties();
        if (Files.exists(settingsFile)) {
            try (Reader reader = Files.newBufferedReader(settingsFile)) {
                settings.load(reader);
            }
        }
        url = settings.getProperty("url", "http://127.0.0.1:8765").trim().replaceAll("/+$", "");
        token = settings.getProperty("token", "").trim();
        Path certificate = settingsFile.resolveSibling("certificate.pem");
        trust = Files.exists(certificate) ? trusting(certificate) : null;
    }

    List<String> domains() throws IOException {
        List<String> names = new ArrayList<>();
        Object projects = call("GET", "/api/projects", null, LIST_MILLISECONDS);
        if (!(projects instanceof List)) {
            throw notDragoman();
        }
        for (Object project : (List<?>) projects) {
            names.add((String) Json.field(project, "name"));
        }
        return names;
    }

    Object call(String method, String path, Object body) throws IOException {
        return call(method, path, body, REPLY_MILLISECONDS);
    }

    private Object call(String method, String path, Object body, int timeout) throws IOException {
        int status;
        String text;
        try {
            HttpURLConnection connection = open(method, path, timeout);
            if (body != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(Json.write(body).getBytes(StandardCharsets.UTF_8));
                }
            }
            status = connection.getResponseCode();
            text = read(status < 400 ? connection.getInputStream() : connection.getErrorStream());
        } catch (IOException fault) {
            throw new IOException("No answer from " + url + " (" + fault.getMessage() + ").", fault);
        }
        try {
            Object reply = status == HttpURLConnection.HTTP_NO_CONTENT ? null : Json.read(text);
            if (status >= 300) {
                throw new Refusal(status, String.valueOf(Json.field(reply, "detail")));
            }
            return reply;
        } catch (IllegalArgumentException notJson) {
            throw notDragoman();
        }
    }

    private IOException notDragoman() {
        return new IOException("What answers at " + url + " is not dragoman.");
    }

    private HttpURLConnection open(String method, String path, int timeout) throws IOException {
        // Sentences and the token go to this server only: through no proxy, after no redirect.
        HttpURLConnection connection = (HttpURLConnection) new URL(url + path).openConnection(Proxy.NO_PROXY);
        connection.setInstanceFollowRedirects(false);
        connection.setRequestMethod(method);
        connection.setConnectTimeout(CONNECT_MILLISECONDS);
        connection.setReadTimeout(timeout);
        connection.setRequestProperty("Accept", "application/json");
        if (!token.isEmpty()) {
            connection.setRequestProperty("Authorization", "Bearer " + token);
        }
        if (trust != null && connection instanceof HttpsURLConnection) {
            ((HttpsURLConnection) connection).setSSLSocketFactory(trust);
        }
        return connection;
    }

    private static String read(InputStream stream) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (InputStream in = stream) {
            byte[] block = new byte[8192];
            for (int size; in != null && (size = in.read(block)) >= 0;) {
                bytes.write(block, 0, size);
            }
        }
        return bytes.toString("UTF-8");
    }

    /** For a team's own certificate, which no authority has signed. */
    private static SSLSocketFactory trusting(Path certificates) throws IOException {
        try (InputStream in = Files.newInputStream(certificates)) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
                store.setCertificateEntry("dragoman" + store.size(), certificate);
            }
            TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            managers.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers.getTrustManagers(), null);
            return context.getSocketFactory();
        } catch (GeneralSecurityException fault) {
            throw new IOException(certificates + " is not a certificate.", fault);
        }
    }

    static String path(String domain, String route) {
        return "/api/projects/" + escape(domain) + "/" + route;
    }

    /** Safe in a URL's path, in its query, and as a file name. */
    static String escape(String text) {
        try {
            return URLEncoder.encode(text, "UTF-8").replace("+", "%20").replace("*", "%2A").replace(".", "%2E");
        } catch (UnsupportedEncodingException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
