/** What ctss/_browser/publishing/site.py puts in the page. */
interface PublishedSettings {
  kiosk: boolean;
  authentic: boolean;
  view: string;
  scripts: Record<string, string>;
  catalog: Json | null;
  /** The part that holds each module that Python starts without. */
  late: Record<string, string>;
  /** Pyodide's folder. */
  pyodide: string;
  /** Of each compressed file, by its path. */
  sizes: Record<string, number>;
}
