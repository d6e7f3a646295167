// The 2D canvas on which the window's HUD is drawn. Whatever players have typed reaches it only as text to paint.

/** The height of a line, in the order of window::Font. */
const lineHeights = [16, 22, 44, 16];
/** A line of DejaVu Sans is 1.164 em high, with its baseline 0.797 of the way down. */
const fonts = lineHeights.map((height) => `bold ${height / 1.164}px "DejaVu Sans", Verdana, sans-serif`);
const baseline = 0.797;

const css = (colour: number): string => "#" + (colour >>> 0).toString(16).padStart(8, "0");
const withAlpha = (colour: number, alpha: number): number => (colour & ~255) | alpha;

export class Hud {
  readonly #pen: CanvasRenderingContext2D;
  /** Pixels to each of the HUD's units. */
  #scale = 1;
  #font = -1;

  constructor(readonly canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("it has no 2D canvas");
    this.#pen = pen;
  }

  /** Wipes it for a new frame. */
  begin(width: number, height: number): void {
    if (this.canvas.width !== width || this.canvas.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.#scale = Math.min(height, (width * 3) / 4) / 720;
      this.#pen.setTransform(this.#scale, 0, 0, this.#scale, 0, 0);
      this.#font = -1;
    }
    this.#pen.clearRect(0, 0, width / this.#scale, height / this.#scale);
  }

  /** The canvas's part of page.hpp. */
  imports(memory: () => Uint8Array<ArrayBuffer>): WebAssembly.ModuleImports {
    const pen = this.#pen;
    const decoder = new TextDecoder();
    const linesAt = (at: number, size: number, font: number, wrapWidth: number): string[] => {
      if (font !== this.#font) pen.font = fonts[(this.#font = font)];
      const text = decoder.decode(memory().subarray(at, at + size));
      return wrapWidth > 0 ? this.#wrap(text, wrapWidth) : [text];
    };
    const stroke = (colour: number, thickness: number): void => {
      pen.strokeStyle = css(colour);
      pen.lineWidth = thickness;
      pen.stroke();
    };
    return {
      hudWidth: () => this.canvas.width / this.#scale,
      hudHeight: () => this.canvas.height / this.#scale,
      measureText(at: number, size: number, font: number, wrapWidth: number, extent: number) {
        const lines = linesAt(at, size, font, wrapWidth);
        const width = Math.max(...lines.map((line) => pen.measureText(line).width));
        new Float32Array(memory().buffer, extent, 2).set([width, lines.length * lineHeights[font]]);
      },
      drawText(at: number, size: number, font: number, wrapWidth: number, x: number, y: number, colour: number) {
        linesAt(at, size, font, wrapWidth).forEach((line, number) => {
          const lineY = y + (number + baseline) * lineHeights[font];
          pen.fillStyle = css(Math.round((colour & 255) * 0.75));
          pen.fillText(line, x + 1, lineY + 1);
          pen.fillStyle = css(colour);
          pen.fillText(line, x, lineY);
        });
      },
      fill(x: number, y: number, width: number, height: number, colour: number, rounding: number) {
        pen.fillStyle = css(colour);
        pen.beginPath();
        pen.roundRect(x, y, width, height, rounding);
        pen.fill();
      },
      fade(x: number, y: number, width: number, height: number, colour: number) {
        const gradient = pen.createLinearGradient(0, y, 0, y + height);
        gradient.addColorStop(0, css(colour));
        gradient.addColorStop(1, css(withAlpha(colour, 0)));
        pen.fillStyle = gradient;
        pen.fillRect(x, y, width, height);
      },
      line(fromX: number, fromY: number, toX: number, toY: number, colour: number, thickness: number) {
        pen.beginPath();
        pen.moveTo(fromX, fromY);
        pen.lineTo(toX, toY);
        stroke(colour, thickness);
      },
      arc(x: number, y: number, radius: number, from: number, to: number, colour: number, thickness: number) {
        pen.beginPath();
        pen.arc(x, y, radius, ((from - 90) * Math.PI) / 180, ((to - 90) * Math.PI) / 180);
        stroke(colour, thickness);
      },
    };
  }

  /** Breaks between words, and within one that is longer than a line. */
  #wrap(text: string, width: number): string[] {
    const fits = (line: string): boolean => this.#pen.measureText(line).width <= width;
    if (fits(text)) return [text];
    const lines = [""];
    for (const word of text.split(/(?<= )/)) {
      for (const part of fits(word) ? [word] : Array.from(word)) {
        if (fits(lines[lines.length - 1] + part.trimEnd())) lines[lines.length - 1] += part;
        else lines.push(part);
      }
    }
    return lines;
  }
}
