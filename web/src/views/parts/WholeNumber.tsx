import { useLayoutEffect, useRef } from "preact/hooks";

interface WholeNumberProps {
  label: string;
  range: { low: number; high: number };
  value: number;
  onValue: (value: number) => void;
}

/** Counts from each keystroke: on a touch screen, a tap on a button doesn't end the typing. */
export function WholeNumber({ label, range, value, onValue }: WholeNumberProps) {
  const field = useRef<HTMLInputElement>(null);
  const show = () => {
    if (field.current && field.current.valueAsNumber !== value) field.current.value = `${value}`;
  };
  useLayoutEffect(show, [value]);
  return (
    <input
      ref={field}
      type="number"
      min={range.low}
      max={range.high}
      aria-label={label}
      aria-invalid={value < range.low || value > range.high}
      onInput={({ currentTarget: input }) => {
        if (/^\d{1,9}$/.test(input.value)) onValue(input.valueAsNumber);
      }}
      onBlur={show}
    />
  );
}
