interface Props {
  /** For one that stands in no `<label>`. */
  name?: string;
  classes: string[];
  value: string | undefined;
  disabled?: boolean;
  onChange: (label: string) => void;
}

export function LabelSelect({ name, classes, onChange, ...rest }: Props) {
  return (
    <select
      aria-label={name}
      {...rest}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {classes.map((label) => (
        <option key={label} value={label}>
          {label}
        </option>
      ))}
    </select>
  );
}
