package dev.redisrecipes.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Arrays;
import java.util.stream.Collectors;

/** A raw connection that shows replies exactly as they are sent. */
final class Wire implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream in;

  Wire(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(20_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  void write(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
  }

  String inline(String line) throws IOException {
    write(line + "\r\n");
    return read();
  }

  String call(String... words) throws IOException {
    send(words);
    return read();
  }

  void send(String... words) throws IOException {
    write(
        "*"
            + words.length
            + "\r\n"
            + Arrays.stream(words)
                .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
                .collect(Collectors.joining()));
  }

  /** The next reply, with a bar for each line end. */
  String read() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.readUnsignedByte(); next != '\r'; next = in.readUnsignedByte()) {
      line.append((char) next);
    }
    in.skipNBytes(1);
    char type = line.charAt(0);
    int size = "$=*~>%".indexOf(type) < 0 ? -1 : Integer.parseInt(line.substring(1));
    line.append('|');
    if (size >= 0 && (type == '$' || type == '=')) {
      return line + new String(in.readNBytes(size + 2), 0, size, ISO_8859_1) + "|";
    }
    for (int i = 0; i < (type == '%' ? 2 * size : size); i++) {
      line.append(read());
    }
    return line.toString();
  }

  boolean isClosedByServer() throws IOException {
    return in.read() < 0;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
