import { Trash2, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}

/** Takes two presses, so that a slip deletes nothing. */
export function DeleteButton(props: { what: string; disabled?: boolean; onDelete: () => void }) {
  const [armed, setArmed] = useState(false);
  const label = `${armed ? "Really delete" : "Delete"} ${props.what}`;
  return (
    <button
      class={armed ? "button small danger" : "icon-button"}
      aria-label={label}
      title={label}
      disabled={props.disabled}
      onBlur={() => setArmed(false)}
      onClick={() => {
        setArmed(!armed);
        if (armed) props.onDelete();
      }}
    >
      {armed ? "Delete" : <Trash2 />}
    </button>
  );
}

interface FileButtonProps {
  testId?: string;
  look?: string;
  multiple?: boolean;
  accept?: string;
  onFiles: (files: File[]) => void;
  children: ComponentChildren;
}

export function FileButton({ testId, look = "", onFiles, children, ...rest }: FileButtonProps) {
  return (
    <label class={`button file ${look}`}>
      {children}
      <input
        type="file"
        data-testid={testId}
        {...rest}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          input.value = ""; // so that picking the same file again counts
          if (files.length > 0) onFiles(files);
        }}
      />
    </label>
  );
}

interface SegmentsProps<Key> {
  label: string;
  options: [Key, string][];
  value: Key | undefined;
  onChange: (key: Key) => void;
}

/** Radio buttons that look like one switch. */
export function Segments<Key>({ label, options, value, onChange }: SegmentsProps<Key>) {
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([key, title]) => (
        <label key={key}>
          <input type="radio" name={label} checked={key === value} onChange={() => onChange(key)} />
          {title}
        </label>
      ))}
    </div>
  );
}
