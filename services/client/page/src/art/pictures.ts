/** A world's own pictures, by `appearance`. Each is fetched when it is first wanted. */
export class Pictures extends EventTarget {
  private files = new Map<string, string>();
  private readonly images = new Map<string, HTMLImageElement>();

  /** Dispatches "load" whenever there may be more to draw. */
  async list(): Promise<void> {
    const response = await fetch('pictures/');
    if (!response.ok) throw new Error(`The list of pictures is missing: ${response.status}.`);
    this.files = new Map(Object.entries(await response.json()));
    this.dispatchEvent(new Event('load'));
  }

  /** Undefined if the world has none, or until it has loaded. */
  get(appearance = ''): HTMLImageElement | undefined {
    const file = this.files.get(appearance);
    if (!file) return undefined;
    let image = this.images.get(file);
    if (!image) {
      image = new Image();
      image.addEventListener('load', () => this.dispatchEvent(new Event('load')));
      image.src = `pictures/${encodeURIComponent(file)}`;
      this.images.set(file, image);
    }
    return image.complete && image.naturalWidth > 0 ? image : undefined;
  }
}
